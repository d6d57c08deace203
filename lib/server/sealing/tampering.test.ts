import { afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ok, startRun } from "../../../test/support/api-kit";
import { startTestServer } from "../../../test/support/server";
import { anyDatabase, createStore } from "../../../test/support/stores";
import { hashEvent } from "../../core/audit/chain";
import { privateKeyOf, readCheckpoint, readPublicKeys, signCheckpoint } from "../../core/audit/checkpoint";
import { Tree } from "../../core/audit/merkle";
import { verifyExport } from "../../core/audit/verify-export";
import { appendEvents } from "../audit/append-events";
import { readSettings } from "../settings";
import { seal } from "./seal";

const TABLES = [
  "audit_event",
  "audit_blob",
  "log_leaf",
  "log_node",
  "log_head",
  "unsealed_event",
  "system_head",
  "run",
];

/** A log of three runs, an auditor who keeps its checkpoint and key, and the database's superuser. */
async function scene() {
  const server = await startTestServer({ database: anyDatabase });
  const sql = (text: string, ...params: unknown[]) => server.services.database.query<any>(text, params);
  const finishRun = async () => {
    const run = await startRun(server, { steps: ["a", "b"].map((id) => ({ id, tool: "save" })) });
    for (const amount of [1, 2]) await run.succeed(await run.take(), { amount });
    return run;
  };
  /** Under the sealer's lock, so that the tables are of one moment. */
  const atOnce = (statements: string[]) =>
    server.services.database.transaction(async (tx) => {
      for (const statement of ["SELECT id FROM log_head FOR UPDATE", ...statements]) await tx.query(statement);
    });
  const backUp = (name: string) => atOnce(TABLES.map((table) => `CREATE TABLE ${name}_${table} AS TABLE ${table}`));
  await finishRun();
  await seal(server.services);
  await backUp("older");
  const victim = await finishRun();
  await finishRun();
  const held = [readCheckpoint((await server.auditor.get("/audit/checkpoint")).text)];
  const keys = readPublicKeys((await server.auditor.get("/audit/key")).text);
  for (const table of TABLES.slice(0, 4)) await sql(`ALTER TABLE ${table} DISABLE TRIGGER append_only`);
  const where = `WHERE stream = '${victim.id}'`;

  return {
    server,
    victim,
    sql,
    where,
    finishRun,
    backUp,
    restore: (name: string) =>
      atOnce([
        "ALTER TABLE audit_event DISABLE TRIGGER await_sealing",
        ...TABLES.flatMap((table) => [`DELETE FROM ${table}`, `INSERT INTO ${table} TABLE ${name}_${table}`]),
        "ALTER TABLE audit_event ENABLE TRIGGER await_sealing",
      ]),
    /** Numbers and hashes the victim's events anew, so that its chain and its stored head are sound again. */
    async mendChain() {
      let prev_hash = null;
      const events = await victim.events();
      for (const [index, event] of events.entries()) {
        const hash = hashEvent({ ...event, seq: index + 1, prev_hash });
        await sql(
          `UPDATE audit_event SET seq = $1::int, prev_hash = $2, hash = $3 ${where} AND seq = $4::int`,
          index + 1,
          prev_hash,
          hash,
          event.seq,
        );
        prev_hash = hash;
      }
      await sql(
        "UPDATE run SET audit_seq = $1::int, audit_hash = $2 WHERE id = $3",
        events.length,
        prev_hash,
        victim.id,
      );
    },
    /** Builds the whole tree anew over what is left, under a key of the forger's own. */
    async mendTree() {
      const store = await createStore(anyDatabase);
      onTestFinished(store.remove);
      const empty = signCheckpoint(held[0]!.origin, new Tree(), privateKeyOf(Buffer.alloc(32)));
      await server.services.database.transaction(async (tx) => {
        await tx.query("UPDATE log_head SET checkpoint = $1", [empty.note]);
        for (const table of ["log_leaf", "log_node", "unsealed_event"]) await tx.query(`DELETE FROM ${table}`);
        await tx.query("INSERT INTO unsealed_event SELECT position, stream, seq, hash FROM audit_event");
      });
      await seal({ ...server.services, settings: readSettings(store.env) });
    },
    /** What the server says of its database, and what the auditor finds in an export, with no server. */
    async faults(query = "") {
      const inStore = await ok(server.auditor.get(`/audit/verify?${query}`));
      const { text } = await server.auditor.get(`/audit/export?${query}`);
      const inFile = await verifyExport(text.split("\n"), { held, keys, partial: query !== "" });
      return [inStore.first_fault, inFile.first_fault];
    },
  };
}
type Scene = Awaited<ReturnType<typeof scene>>;

const edit = ({ sql, where }: Scene) => sql(`UPDATE audit_event SET actor_name = 'someone' ${where} AND seq = 3`);
const remove =
  (condition: string) =>
  ({ sql, where }: Scene) =>
    sql(`DELETE FROM audit_event ${where} AND ${condition}`);
const mended = (tamper) => async (scene: Scene) => (await tamper(scene), scene.mendChain());
async function dropRun(scene: Scene) {
  await remove("true")(scene);
  await scene.sql("DELETE FROM run WHERE id = $1", scene.victim.id);
}
async function reorder({ sql, where }: Scene) {
  await sql(`UPDATE audit_event SET seq = seq + 100 ${where} AND seq IN (2, 4)`);
  await sql(`UPDATE audit_event SET seq = 106 - seq ${where} AND seq > 100`);
}
const swapBlob = ({ sql, where }: Scene) =>
  sql(`UPDATE audit_blob SET content = replace(content, '"amount":1', '"amount":9') ${where}`);

let stage: Scene;
beforeAll(async () => {
  stage = await scene();
  return () => stage.server.stop();
});

describe("the database's superuser is found out, at the very event", () => {
  // Exports go on being recorded and sealed, so only the victim is put back.
  beforeAll(() => stage.backUp("untouched"));
  afterEach(() =>
    stage.server.services.database.transaction(async (tx) => {
      await tx.query("ALTER TABLE audit_event DISABLE TRIGGER await_sealing");
      for (const [table, key] of Object.entries({ audit_event: "stream", audit_blob: "stream", run: "id" })) {
        await tx.query(`DELETE FROM ${table} WHERE ${key} = $1`, [stage.victim.id]);
        await tx.query(`INSERT INTO ${table} SELECT * FROM untouched_${table} WHERE ${key} = $1`, [stage.victim.id]);
      }
      await tx.query("ALTER TABLE audit_event ENABLE TRIGGER await_sealing");
      await tx.query("DELETE FROM unsealed_event WHERE stream = $1", [stage.victim.id]);
    }),
  );

  test.each<[string, (scene: Scene) => Promise<unknown>, number]>([
    ["editing an event", edit, 3],
    ["editing one and recomputing its chain", mended(edit), 3],
    ["deleting from the middle", mended(remove("seq = 4")), 4],
    ["cutting off the tail", mended(remove("seq >= 5")), 5],
    ["dropping a whole run", dropRun, 1],
    ["reordering", mended(reorder), 2],
    ["swapping a blob", swapBlob, 3],
    ["deleting a run's blobs", ({ sql, where }) => sql(`DELETE FROM audit_blob ${where}`), 1],
  ])("%s", async (name, tamper, seq) => {
    const own = `run_id=${stage.victim.id}`;
    expect([await stage.faults(), await stage.faults(own)].flat()).toEqual(Array(4).fill(null));
    await tamper(stage);
    const place = { stream: stage.victim.id, seq };
    expect(await stage.faults()).toMatchObject([place, place]);
    expect(await stage.faults(own)).toMatchObject([place, place]);
  });

  test("cutting off the tail, after which the run gains another event", async () => {
    const { server, victim } = stage;
    await mended(remove("seq >= 5"))(stage);
    const head = (await victim.events()).at(-1);
    const event = { at: head.at, actor: head.actor, type: "run.aborted", data: {} };
    await server.services.database.transaction((tx) => appendEvents(tx, victim.id, head, [event]));
    const place = { stream: victim.id, seq: 5 };
    expect(await stage.faults()).toMatchObject([place, place]);
    expect((await server.auditor.get("/audit/status")).body.problem).toContain("in the place of one that was sealed");
  });
});

describe("a log that is sound in itself is found out by a checkpoint that was kept", () => {
  test("with the whole tree built anew, and the server signs nothing more", async () => {
    await seal(stage.server.services);
    await stage.backUp("sound");
    onTestFinished(() => stage.restore("sound"));
    await mended(edit)(stage);
    await stage.mendTree();
    const rewritten = { message: expect.stringMatching(/rewritten: the log's first \d+ events/) };
    expect(await stage.faults()).toMatchObject([rewritten, rewritten]);
    expect((await stage.server.auditor.get("/audit/checkpoint")).body.code).toBe("log_forked");
  });

  test("with an older backup restored, also after a restart and more work", async () => {
    const { server, sql, faults, finishRun, restore } = stage;
    expect(await faults()).toEqual([null, null]);
    expect((await server.auditor.get("/audit/status")).body).toMatchObject({ unsealed: 0, problem: null });
    await restore("older");
    const [{ size }] = await sql("SELECT count(*)::int AS size FROM log_leaf");
    await server.restart();
    for (let count = 0; count < 3; count++) await finishRun();
    const cutBack = { message: expect.stringContaining(`the log ends after ${size}. It was cut back or restored`) };
    expect(await faults()).toMatchObject([cutBack, cutBack]);
    expect((await server.auditor.get("/audit/checkpoint")).body.detail).toContain(
      "If a backup was restored on purpose",
    );
  });
});
