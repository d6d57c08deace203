import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readCases } from "../evals/case";
import { measure } from "../evals/measure";
import { StoredReplies } from "../evals/stored-replies";
import { ok, startRun } from "../test/support/api-kit";
import { describeOnAnyDatabase } from "../test/support/server";
import { evalCommand } from "./eval-command";
import { writeServerFile } from "./server-file";

const SECRET = "test-secret-123";
const BIG = "3544790567247868102";

describeOnAnyDatabase("signalbox eval export", (getServer) => {
  async function exported() {
    const { databaseUrl, dataDir } = getServer().services.settings;
    vi.stubEnv("DATABASE_URL", databaseUrl);
    vi.stubEnv("SIGNALBOX_DATA_DIR", dataDir);
    if (!databaseUrl) writeServerFile(dataDir, { url: getServer().url, ownerToken: getServer().auditor.token });
    const pieces: Uint8Array[] = [];
    vi.spyOn(process.stdout, "write").mockImplementation((piece) => pieces.push(piece as Uint8Array) > 0);
    vi.spyOn(console, "error").mockImplementation(() => {});
    await evalCommand()
      .parseAsync(["export"], { from: "user" })
      .finally(() => (vi.restoreAllMocks(), vi.unstubAllEnvs()));
    return Buffer.concat(pieces).toString();
  }

  test("gives the runner what people decided, with secrets masked and erased runs left out", async () => {
    const server = getServer();
    const { operator, admin } = server;
    const steps = [
      { id: "page", tool: "look" },
      { id: "mail", tool: "save", args: { api_key: SECRET, echo: `Sent ${SECRET}`, user: 1 }, depends_on: ["page"] },
    ];
    const [run, erased] = [await startRun(server, { steps }), await startRun(server, { goal: "Forget me", steps })];
    const reject = (patch) => ok(operator.post(`/patches/${patch.id}/reject`, { note: "No" }));

    await run.succeed(await run.take(), "Error: this line is what the log holds");
    await run.resolve(await run.escalation(), "accept");
    await reject(await run.override({ instruction: "skip mail" }));
    await reject(await run.override({ instruction: "do something" }));
    const refined = await run.override({ instruction: "skip mail" });
    await reject(await ok(operator.post(`/patches/${refined.id}/clarify`, { answer: "or not" })));
    await run.approve(await run.override({ operations: [{ operation: "GUIDE", text: "No sentence" }] }));
    await run.approve(await run.override({ instruction: `set user to ${BIG} in mail` }));
    await erased.approve(await erased.override({ instruction: "skip mail" }));
    await ok(admin.post(`${erased.path}/abort`, {}));
    await ok(admin.post(`${erased.path}/erase`, {}));

    const text = await exported();
    expect(text).not.toMatch(new RegExp(`${SECRET}|Forget me`));
    expect(text).toContain(`"echo":"Sent [masked]","user":${BIG}`);
    expect((await ok(admin.get("/audit?type=audit.exported"))).data).toHaveLength(1);

    const folder = mkdtempSync(join(tmpdir(), "signalbox-eval-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "cases.jsonl"), text);
    const { results, problems } = await measure({
      cases: await readCases([join(folder, "cases.jsonl")]),
      methods: ["rules"],
      plans: folder,
      model: null,
      replies: new StoredReplies(join(folder, "replies.jsonl")),
      progress() {},
    });
    // The rules made these drafts and this verdict, so they make them again.
    expect([results.map(({ item, outcome }) => `${item.kind} ${outcome}`), problems]).toEqual([
      ["rejected wrong", "approved right", "overruled wrong"],
      [],
    ]);
  });
});
