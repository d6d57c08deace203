import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, vi } from "vitest";
import { createClient } from "../../test/support/client";
import type { TestServer } from "../../test/support/server";
import { startProcess, tempFolder } from "./agent";
import { escalationOf, eventually, resolve } from "./people";
import { startToolCallingModel } from "./tool-calling-model";

const ROOT = join(import.meta.dirname, "../..");

/**
 * Runs the two `diff` snippets of an integration's page. The first waits for an approval. The second pauses, and is
 * started again in a process of its own once it has one. `shop` is the source of the `./shop.js` that they import,
 * in which `saved` is the path of a file for it to use.
 */
export async function runSnippets(server: TestServer, name: string, shop: string): Promise<void> {
  const page = readFileSync(join(ROOT, `docs/integrations/${name}.md`), "utf8");
  const [waiting = "", pausing = "", ...more] = [...page.matchAll(/```diff\n(.*?)```/gs)].map(([, text]) => text);
  expect(more).toEqual([]);
  const model = await startToolCallingModel([["c1", "get_order", { id: 1042 }]], [["c2", "refund", { amount: 40 }]]);
  // An agent of its own for each page, as they all use one `external_id`.
  const { body: agent } = await server.admin.post("/agents", { name });
  vi.stubEnv("SIGNALBOX_URL", server.url).stubEnv("SIGNALBOX_KEY", agent.key).stubEnv("MODEL_URL", model.baseURL);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => {
    vi.unstubAllEnvs();
    log.mockRestore();
  });

  const approve = async (): Promise<string> => {
    const client = createClient(server.url, agent.key);
    const run = await eventually(async () => (await client.get("/runs?status=waiting")).body.data[0] ?? expect.fail());
    expect(run.goal).toBe("Refund order 1042");
    await resolve(server, await escalationOf(server, run.id), "approve");
    return run.id;
  };
  const expectFinished = async (runId: string): Promise<void> => {
    expect(model.results()).toEqual(['{"total":40}', "Refunded 40"]);
    const { body: run } = await server.operator.get(`/runs/${runId}`);
    expect(run).toMatchObject({ status: "succeeded", steps: [{ attempts: 1 }, { attempts: 1 }] });
  };

  const [firstRunId] = await Promise.all([approve(), import(await toProgram(waiting, name, shop))]);
  expect(log).toHaveBeenLastCalledWith("Done");
  await expectFinished(firstRunId);

  const program = await toProgram(pausing, name, shop);
  await import(program);
  expect(log).toHaveBeenCalledWith("Waiting for a person");
  const secondRunId = await approve();
  const resumed = startProcess(server, [program], dirname(program), { SIGNALBOX_KEY: agent.key, ...NO_TRACING });
  expect([await resumed.exited, resumed.output()]).toEqual([0, "Done\n"]);
  await expectFinished(secondRunId);
}

async function toProgram(diff: string, name: string, shop: string): Promise<string> {
  const lines = diff.split("\n").filter((line) => !line.startsWith("-"));
  expect(lines.filter((line) => line.startsWith("+")).length).toBeLessThanOrEqual(10);
  const folder = tempFolder();
  writeFileSync(join(folder, "agent.js"), lines.map((line) => line.slice(1)).join("\n"));
  writeFileSync(join(folder, "shop.js"), `const saved = ${JSON.stringify(join(folder, "saved"))};\n${shop}`);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  const outfile = join(folder, "agent.mjs");
  await build({
    entryPoints: [join(folder, "agent.js")],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    alias: { [`signalbox/sdk/${name}`]: join(ROOT, `sdk/${name}.ts`) },
  });
  return outfile;
}

export const NO_TRACING = {
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
};
