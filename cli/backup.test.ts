import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ok, startRun } from "../test/support/api-kit";
import { buildSignalbox, runSignalbox } from "../test/support/cli";
import { createClient } from "../test/support/client";
import { startTestServer } from "../test/support/server";
import { anyDatabase, createStore } from "../test/support/stores";
import { writeServerFile } from "./server-file";

const AWKWARD = '{"id":12345678901234567890,"__proto__":"\\u0000 \\ud800 \u2028 \\n"}';

/** What a restore suspends while it works. */
const SHAPE = `
  SELECT concat(tgrelid::regclass, ' ', tgname, ' ', tgenabled) AS line FROM pg_trigger WHERE NOT tgisinternal
  UNION SELECT concat(conname, ' ', pg_get_constraintdef(oid)) FROM pg_constraint
  WHERE contype = 'f' AND connamespace = 'public'::regnamespace`;

beforeAll(buildSignalbox);

test("a backup moves a running embedded store whole, and its log goes on from the same checkpoint", async () => {
  const old = await startTestServer({ database: "embedded" });
  onTestFinished(old.stop);
  const { dataDir } = old.services.settings;
  writeServerFile(dataDir, old);
  const run = await startRun(old, {
    steps: [
      { id: "a", tool: "look" },
      { id: "b", tool: "look", args: { given: { $from: "a" } } },
    ],
  });
  await ok(old.agent.post(`/attempts/${(await run.take()).attempt_id}/result`, `{"ok":true,"output":${AWKWARD}}`));
  const checkpoint = (await old.auditor.get("/audit/checkpoint")).text;

  const store = await createStore(anyDatabase, { empty: true });
  onTestFinished(store.remove);
  const folder = store.env.SIGNALBOX_DATA_DIR;
  const [file, again] = [join(folder, "first.gz"), join(folder, "again.gz")];
  expect(await runSignalbox(["backup", file], { SIGNALBOX_DATA_DIR: dataDir })).toMatchObject({ code: 0 });
  expect([readdirSync(folder), statSync(file).mode & 0o777]).toEqual([["first.gz"], 0o600]);
  expect(await runSignalbox(["restore", file], { ...store.env, SIGNALBOX_SECRET: "x".repeat(32) })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^SIGNALBOX_SECRET is not the backup's/),
  });
  expect(await runSignalbox(["restore", file], store.env)).toMatchObject({ code: 0, stderr: "" });
  expect(await runSignalbox(["backup", again], store.env)).toMatchObject({ code: 0 });
  const rowsOf = (path: string) => gunzipSync(readFileSync(path)).toString().split("\n").slice(1).sort();
  expect(rowsOf(again)).toEqual(rowsOf(file));

  const moved = await startTestServer({ env: store.env });
  onTestFinished(moved.stop);
  const shapeOf = async ({ services }: typeof old) =>
    (await services.database.query<{ line: string }>(SHAPE)).map(({ line }) => line).sort();
  expect(await shapeOf(moved)).toEqual(await shapeOf(old));
  const { text } = await createClient(moved.url, old.agent.token).post(`${run.path}/next`, {});
  expect(text).toContain(`"args":{"given":${AWKWARD}}`);
  const auditor = createClient(moved.url, old.auditor.token);
  expect((await auditor.get("/audit/key")).text).toBe((await old.auditor.get("/audit/key")).text);
  expect((await auditor.get("/audit/checkpoint")).text).not.toBe(checkpoint);
  expect(await ok(auditor.get(`/audit/verify?${new URLSearchParams({ checkpoint })}`))).toMatchObject({ ok: true });
}, 120_000);
