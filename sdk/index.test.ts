import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { bundle, serverForFile, startProcess, tempFolder } from "./testing/agent";
import { eventually, openEscalations, resolve } from "./testing/people";

const server = serverForFile();

async function start(source: string, folder: string) {
  writeFileSync(join(folder, "agent.js"), source);
  const program = join(await bundle([join(folder, "agent.js")]), "agent.mjs");
  return () => startProcess(server(), [program], folder);
}

const onlyEscalation = () =>
  eventually(async () => {
    const open = await openEscalations(server());
    expect(open).toHaveLength(1);
    return open[0]!;
  });

describe("the snippets in the docs", () => {
  const page = readFileSync(join(import.meta.dirname, "../docs/sdk.md"), "utf8");
  const [planned = "", loop = ""] = [...page.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);

  async function runApproved(source: string) {
    expect(source.split("\n").filter((line) => line && !line.startsWith("//")).length).toBeLessThanOrEqual(10);
    const folder = tempFolder();
    writeFileSync(join(folder, "draft.txt"), "First words");
    const agent = (await start(source, folder))();
    await resolve(server(), await onlyEscalation(), "approve");
    expect(await agent.exited, agent.output()).toBe(0);
    return { folder, output: agent.output() };
  }

  it("run a plan in ten lines", async () => {
    const { folder } = await runApproved(planned);
    expect(readFileSync(join(folder, "public.txt"), "utf8")).toBe("First words");
  });

  it("supervise a loop in ten lines", async () => {
    const { folder, output } = await runApproved(loop);
    expect(output).toContain("First words");
    expect(existsSync(join(folder, "draft.txt"))).toBe(false);
  });
});

it("resumes after a kill: the finished step is kept, and the one in hand goes to a person", async () => {
  const folder = tempFolder();
  const launch = await start(
    `import { appendFileSync } from "node:fs";
    import { Signalbox } from "signalbox/sdk";
    const steps = [{ id: "email", tool: "write" }, { id: "refund", tool: "write", depends_on: ["email"], lease_s: 1 }];
    const plan = { goal: "Survive", external_id: "survivor", tools: [{ name: "write" }], steps };
    const write = (_, { stepId }) => {
      appendFileSync("calls.txt", stepId + " ");
      if (stepId === "refund") process.kill(process.pid, "SIGKILL");
    };
    await (await new Signalbox().planRun(plan, { write })).execute();`,
    folder,
  );
  await launch().exited;
  const second = launch();
  const escalation = await onlyEscalation();
  expect(escalation).toMatchObject({ step_id: "refund", reason: "OUTCOME_UNKNOWN" });
  await resolve(server(), escalation, "provide_output", { output: "checked" });
  expect(await second.exited, second.output()).toBe(0);
  expect(readFileSync(join(folder, "calls.txt"), "utf8")).toBe("email refund ");
});
