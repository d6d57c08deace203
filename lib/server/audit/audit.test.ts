import { beforeAll, expect, test, vi } from "vitest";
import { describeOnDatabases } from "../../../test/support/server";
import { anyDatabase } from "../../../test/support/stores";
import { SYSTEM, type Actor } from "../../core/actor";
import type { NewEvent } from "../../core/audit/event";
import { toLine } from "../../core/audit/export-lines";
import { verifyExport } from "../../core/audit/verify-export";
import { parseJson, stringifyJson } from "../../core/json";
import { searchable } from "../../core/text";
import type { Tx } from "../database/database";
import { appendEvents } from "./append-events";
import { linesOf } from "./export-lines";
import { readStream } from "./read-events";
import { recordSystemEvent } from "./system-events";
import { verifyStore } from "./verify-store";

vi.stubEnv("TZ", "Asia/Kathmandu");

const AT = "2026-05-06T07:08:09.010Z";
const ADA: Actor = { type: "user", id: "u1", name: "ada@example.com", role: "reviewer" };
const AWKWARD = String.raw`{"nul":"a\u0000b","half":"\ud83d","whole":"😀${"\u2028"}","id":3544790567247868102,"__proto__":1}`;
const event = (fields: Partial<NewEvent> = {}): NewEvent => ({ at: AT, actor: SYSTEM, type: "t", data: {}, ...fields });

describeOnDatabases("the audit log", (getServer, kind) => {
  const database = () => getServer().services.database;
  const get = (path: string) => getServer().auditor.get(path);
  const verifyText = (text: string, partial = false) => verifyExport(text.split(/[\n\u2028]/), { partial });

  const addRun = (id: string, events: NewEvent[], labels: string[] = []) =>
    database().transaction(async (tx) => {
      const head = await appendEvents(tx, id, null, events);
      const fixed = { agentId: "a", status: "succeeded", riskLevel: "low", search: "", head: "{}", tools: "[]" };
      const brief = stringifyJson({ goal: `Goal\0 of ${id}` });
      const times = { createdAt: AT, lastSeenAt: AT };
      await tx.prisma.run.create({
        data: { id, ...fixed, ...times, brief, labels, auditSeq: head.seq, auditHash: head.hash },
      });
    });

  /** What verification finds after the tables' owner has changed them. The change is then rolled back. */
  async function afterTampering(tamper: (tx: Tx) => Promise<unknown>) {
    const attempt = database().transaction(async (tx) => {
      await tx.query("ALTER TABLE audit_event DISABLE TRIGGER append_only");
      await tamper(tx);
      const context = {
        ...getServer().services,
        database: { ...tx, direct: tx },
        signal: new AbortController().signal,
      };
      throw Object.assign(new Error("Roll back"), await verifyStore(context as never));
    });
    return attempt.catch((error) => ("first_fault" in error ? error.first_fault : Promise.reject(error)));
  }

  beforeAll(async () => {
    await addRun(
      "story",
      [
        event({
          type: "run.created",
          at: "2026-05-05T23:59:59.999Z",
          data: { risk: "low" },
          content: { goal: "Pay 100%" },
        }),
        event({
          type: "attempt.succeeded",
          data: { tool: "refund", step_id: "step_one", number: "1" },
          content: parseJson<object>(AWKWARD),
        }),
        event({
          type: "patch.approved",
          actor: ADA,
          data: { risk: "high", tools: ["refund"], patch_id: "p1", number: 1, valid: true },
        }),
        event({
          type: "patch.applied",
          data: { escalation_id: "e1" },
          content: { note: `say "hi"\n${"x".repeat(70_000)}` },
        }),
      ],
      [searchable('team="a"')],
    );
    const data = JSON.parse('{"b":1,"a":{"z":1.0}}');
    await addRun("thousand", Array(1000).fill(event({ data, content: data })));
  });

  test.each(["audit_event", "audit_blob", "log_leaf", "log_node"])(
    "%s refuses every change but an insert",
    async (table) => {
      for (const sql of [`UPDATE ${table} SET hash = ''`, `DELETE FROM ${table}`, `TRUNCATE ${table}`]) {
        await expect(database().query(sql)).rejects.toThrow("append-only");
      }
    },
  );

  test("gives NUL, half a surrogate pair, a big integer and __proto__ back unchanged, by every way", async () => {
    const replayed = [];
    for await (const { content } of readStream(database(), "story")) replayed.push(content);
    expect(stringifyJson(replayed[1])).toBe(AWKWARD);
    expect(replayed.map((content) => content && Object.keys(content)[0])).toEqual(["goal", "nul", undefined, "note"]);

    const page = await get("/audit?run_id=story&content=true");
    expect(page.text).toContain(AWKWARD);
    expect((await get(`/audit/blobs/story/${page.body.data[1].data.content_hash}`)).text).toContain(AWKWARD);

    const { text } = await get("/audit/export?run_id=story");
    expect(JSON.parse(text.split("\n").filter((line) => line.startsWith('{"kind":"blob"'))[1]!).content).toBe(AWKWARD);
    expect(await verifyText(text)).toMatchObject({ ok: true, events: 4, blobs: 3, unsealed: 0 });
  });

  test("lists events with exactly eight fields, and on request small contents and goals", async () => {
    const { body } = await get("/audit?run_id=story");
    expect(Object.keys(body)).toEqual(["data", "next_cursor"]);
    expect(Object.keys(body.data[0]).join()).toBe("stream,seq,at,actor,type,data,prev_hash,hash");
    const [first, second, , large] = body.data.map(({ data }: any) => data.content_hash);
    const { contents, goals } = (await get("/audit?run_id=story&content=true")).body;
    expect(Object.keys(contents)).toEqual([first, second]);
    expect(goals).toEqual({ story: "Goal\0 of story" });
    expect((await get(`/audit/blobs/story/${large}`)).body.content.note).toHaveLength(70_009);
    expect((await get(`/audit/blobs/thousand/${large}`)).status).toBe(404);
  });

  test.each<[string, number[]]>([
    ["actor=ADA@example.com", [3]],
    ["actor=u1", [3]],
    ["type=patch.*", [3, 4]],
    ["type=run.created,patch.applied", [1, 4]],
    ["type=patch_applied", []],
    ["risk=high&risk=low", [1, 3]],
    ["tool=refund", [2, 3]],
    ["where=number=1", [2, 3]],
    ["where=number=1,valid=true", [3]],
    ["where=step_id=step_one", [2]],
    ["where=number=01", []],
    ["actor_type=user", [3]],
    ["patch_id=p1", [3]],
    ["escalation_id=e1", [4]],
    ['label=team="a"', [1, 2, 3, 4]],
    ["label=team=%00", []],
    ["to=2026-05-05", [1]],
    ["run_id=story&from=2026-05-06", [2, 3, 4]],
    ["run_id=story&from=2026-05-06T09:08:09.010%2B02:00&to=2026-05-06T07:08:09.010Z", [2, 3, 4]],
    ["run_id=story&from=0000-01-01&to=9999-12-31", [1, 2, 3, 4]],
    ["q=PAY", [1]],
    ["q=%25", [1]],
    ["q=a%00b", [2]],
    ["q=😀", [2]],
    ['q="hi"%0Ax', [4]],
    ["q=3544790567247868102", [2]],
    ["q=step_one", [2]],
    ["q=approved", [3]],
    ["q=' OR 1=1 --", []],
  ])("filters by %s", async (query, seqs) => {
    // The exports of other tests are on the record too, with their filters.
    const data = (await get(`/audit?${query}`)).body.data.filter(({ type }) => type !== "audit.exported");
    expect(data.map(({ stream, seq }: any) => `${stream} ${seq}`)).toEqual(seqs.map((seq) => `story ${seq}`));
  });

  test.each(["run_id=%00", "from=yesterday", "cursor=x", "limit=0", "risk=vast"])("refuses %s", async (query) => {
    expect((await get(`/audit?${query}`)).status).toBe(422);
  });

  test.each(["order=asc&type=t", "order=desc&type=t", "order=desc&run_id=thousand"])("pages by %s", async (query) => {
    const seqs = [];
    for (let cursor = ""; cursor !== null;) {
      const { body } = await get(`/audit?${query}&limit=250&cursor=${cursor}`);
      seqs.push(...body.data.map(({ seq }: any) => seq));
      cursor = body.next_cursor;
    }
    expect(query.includes("desc") ? seqs.reverse() : seqs).toEqual(
      Array.from({ length: 1000 }, (_, index) => index + 1),
    );
  });

  test("exports more unsealed events than fit a page", async () => {
    const lines = [];
    const selection = { filters: {}, content: true, checkpoint: null, earlier: [] };
    for await (const batch of linesOf(database(), selection)) lines.push(...batch.map(toLine));
    const [{ events }] = await database().query<any>("SELECT count(*)::int AS events FROM audit_event");
    expect(await verifyExport(lines, { partial: false })).toMatchObject({ ok: true, events });
  });

  test("verifies 1,000 events of one millisecond outside UTC, and finds one changed nested value", async () => {
    expect(new Date(AT).getTimezoneOffset()).toBe(-345);
    const sound = { ok: true, events: 1000, streams: 1, blobs: 1000 };
    expect((await get("/audit/verify?run_id=thousand")).body).toMatchObject(sound);
    const lines = (await get("/audit/export?run_id=thousand")).text.split("\n");
    expect(await verifyText(lines.join("\n"))).toMatchObject(sound);

    const place = { stream: "thousand", seq: 700 };
    const changed = lines.map((line) => (line.includes('"seq":700,') ? line.replace('"z":1', '"z":2') : line));
    expect((await verifyText(changed.join("\n"))).first_fault).toMatchObject(place);
    const update = "UPDATE audit_event SET data = jsonb_set(data, '{a,z}', '2') WHERE seq = 700";
    expect(await afterTampering((tx) => tx.query(update))).toMatchObject(place);
  });

  test("finds the loss of events that were not sealed yet, by the stream's stored head", async () => {
    const fault = await afterTampering(async (tx) => {
      await recordSystemEvent(tx, { actor: SYSTEM, type: "fresh", data: {} });
      await tx.query("DELETE FROM audit_event WHERE type = 'fresh'");
    });
    expect(fault).toMatchObject({ stream: "system", message: expect.stringContaining("should end at") });
  });

  test("does not call a run that does not exist verified", async () => {
    expect((await get("/audit/verify?run_id=nothing")).status).toBe(404);
  });

  test("exports a part that verifies as a part, and events without their content", async () => {
    const { text } = await get("/audit/export?tool=refund");
    expect((await verifyText(text)).first_fault?.message).toContain("--partial");
    expect(await verifyText(text, true)).toMatchObject({ ok: true, events: 2 });
    const bare = (await get("/audit/export?run_id=story&content=false")).text;
    expect(bare).not.toContain("Pay");
    expect(await verifyText(bare)).toMatchObject({ ok: true, events: 4, blobs: 0 });
  });

  test("exports CSV in which no cell is a formula", async () => {
    const names = ["=1+1", "+1", "-1", "@A1", 'a";=1'];
    await addRun(
      "csv",
      names.map((name) => event({ type: "csv", actor: { ...ADA, name }, content: { a: 1 } })),
    );
    const [header, ...rows] = (await get("/audit/export?run_id=csv&format=csv")).text.trimEnd().split("\r\n");
    expect(header).toBe("stream,seq,at,actor_type,actor_id,actor_name,actor_role,type,data,prev_hash,hash,content");
    expect(rows.map((row) => row.split(",")[5])).toEqual([`"'=1+1"`, `"'+1"`, `"'-1"`, `"'@A1"`, `"a"";=1"`]);
    expect(rows[0]).toMatch(/,"\{""a"":1\}"$/);
  });

  test.runIf(kind === anyDatabase)("exports and verifies while others write", async () => {
    let writing = true;
    const writers = [1, 2, 3].map(async (writer) => {
      for (let round = 0; writing; round++) {
        await database().transaction((tx) =>
          recordSystemEvent(tx, { actor: SYSTEM, type: "w", data: {}, content: {} }),
        );
        await addRun(`writer-${writer}-${round}`, [event({ type: "w" }), event({ type: "w", content: {} })]);
        // On one connection, writers that never rest would add streams faster than they can be read.
        await new Promise((resolve) => setTimeout(resolve, kind === "embedded" ? 100 : 5));
      }
    });
    const faults = [];
    for (let round = 0; round < 3; round++) {
      faults.push((await verifyText((await get("/audit/export")).text)).first_fault);
      faults.push((await get("/audit/verify")).body.first_fault);
    }
    writing = false;
    await Promise.all(writers);
    expect(faults).toEqual(Array(6).fill(null));
  });
});
