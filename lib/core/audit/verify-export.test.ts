import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SYSTEM } from "../actor";
import { chain, hashEvent } from "./chain";
import { EXPORT_FORMAT, toLine } from "./export-lines";
import { verifyExport } from "./verify-export";

const SALT = "0123456789abcdef".repeat(2);
const AT = "2026-01-02T03:04:05.006Z";
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

function streamOf(stream: string, length: number) {
  const events = Array.from({ length }, (_, n) => ({ at: AT, actor: SYSTEM, type: "t", data: { n }, content: { n } }));
  return chain(stream, null, events, () => SALT);
}

/** Line 0 is the header; event `seq` of stream `a` is line `2 * seq - 1`, and its blob is the next. */
function exported(filters = {}) {
  const body = [streamOf("a", 4), streamOf("b", 2)].flatMap(({ events, blobs }) =>
    events.flatMap((event, index) => [toLine(event), toLine({ kind: "blob", ...blobs[index]! })]),
  );
  const header = toLine({ kind: "header", format: EXPORT_FORMAT, exported_at: AT, filters, content: true });
  return [header, ...body, toLine({ kind: "end", events: 6, blobs: 6 })];
}

const verify = (lines: string[], partial = false) => verifyExport(lines, { partial });
const edited = (index: number, edit: (line: any) => object) => {
  const lines = exported();
  return lines.with(index, JSON.stringify(edit(JSON.parse(lines[index]!))));
};

test("an event's hash is the SHA-256 of its canonical form, and a blob's that of its salt and text", () => {
  const event = { at: "2026-01-02T04:04:05.006+01:00", actor: SYSTEM, type: "t", data: { é: 1e21, b: 1.0 } };
  const { events, blobs } = chain("s", null, [{ ...event, content: { text: "\ud83d" } }], () => SALT);
  const contentHash = sha256(String.raw`${SALT}{"text":"\ud83d"}`);
  expect(blobs[0]!.hash).toBe(contentHash);
  expect(events[0]!.hash).toBe(
    sha256(
      `{"actor":{"id":"signalbox","name":"Signalbox","role":"system","type":"system"},"at":"${AT}",` +
        `"data":{"b":1,"content_hash":"${contentHash}","é":1e+21},"prev_hash":null,"seq":1,"stream":"s","type":"t"}`,
    ),
  );
});

test("a whole export verifies, also with a byte order mark, CRLF and blank lines", async () => {
  const whole = { ok: true, events: 6, streams: 2, blobs: 6, unsealed: 6, first_fault: null, warnings: [] };
  expect(await verify(exported())).toEqual(whole);
  expect(await verify(`\ufeff${exported().join("\n")}`.replaceAll("\n", "\r\n").split("\n"))).toEqual(whole);
});

test.each<[string, string[], number, RegExp]>([
  ["an edited event", edited(3, (event) => ({ ...event, type: "u" })), 2, /match its hash/],
  ["half a surrogate pair", edited(3, (event) => ({ ...event, type: "\ud83d" })), 2, /match its hash/],
  [
    "an event hashed anew",
    edited(3, (e) => ({ ...e, type: "u", hash: hashEvent({ ...e, type: "u" }) })),
    3,
    /prev_hash/,
  ],
  ["an added field", edited(3, (event) => ({ ...event, approved: true })), 2, /exactly the fields/],
  ["an added field of the actor", edited(3, (e) => ({ ...e, actor: { ...e.actor, x: 1 } })), 2, /exactly the fields/],
  ["a removed event", exported().toSpliced(3, 2), 2, /is missing: the next one found is 3\.$/],
  ["a removed first event", exported().toSpliced(1, 2), 1, /is missing/],
  ["a repeated event", exported().toSpliced(5, 0, exported()[3]!), 2, /repeated/],
  ["edited content", edited(4, (blob) => ({ ...blob, content: "{}" })), 2, /content does not match/],
  ["content moved into the salt", edited(4, (b) => ({ ...b, salt: `${SALT}{`, content: '"n":1}' })), 2, /content does/],
  ["another event's blob", exported().with(4, exported()[2]!), 2, /content does not match/],
  ["a removed blob", exported().toSpliced(4, 1), 2, /content is missing/],
])("finds %s at its event", async (_name, lines, seq, message) => {
  expect((await verify(lines)).first_fault).toEqual({ stream: "a", seq, message: expect.stringMatching(message) });
});

test("a file that is cut off anywhere after its header fails, with or without --partial", async () => {
  const text = exported().join("").trimEnd();
  const cuts = fc.integer({ min: text.indexOf("\n"), max: text.length - 1 });
  const property = fc.asyncProperty(cuts, fc.boolean(), async (cut, partial) => {
    expect((await verify(text.slice(0, cut).split("\n"), partial)).ok).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("removing or repeating any one line after the header is a finding", async () => {
  const lines = exported();
  for (let index = 1; index < lines.length; index++) {
    expect((await verify(lines.toSpliced(index, 1))).ok).toBe(false);
    expect((await verify(lines.toSpliced(index, 0, lines[index]!))).ok).toBe(false);
  }
});

test("the loss of a stream's end is caught by the closing line", async () => {
  expect((await verify(exported().toSpliced(7, 2))).first_fault?.message).toMatch(/counts 6 events .* holds 5 events/);
});

test("a filtered export points to --partial, which allows gaps and still checks hashes", async () => {
  const lines = exported({ type: ["t"] })
    .toSpliced(3, 2)
    .with(-1, toLine({ kind: "end", events: 5, blobs: 5 }));
  expect((await verify(lines)).first_fault?.message).toContain("--partial");
  expect(await verify(lines, true)).toMatchObject({ ok: true, warnings: [expect.stringContaining("1 gap")] });
  expect((await verify(lines.with(3, lines[3]!.replace('"n":2', '"n":9')), true)).first_fault?.seq).toBe(3);
});

test("events alone verify with a warning, also when their streams interleave", async () => {
  const [a, b] = [streamOf("a", 2).events, streamOf("b", 2).events];
  expect(await verify([a[0]!, b[0]!, b[1]!, a[1]!].map(toLine))).toMatchObject({
    ok: true,
    events: 4,
    warnings: [expect.stringContaining("no header")],
  });
});

test.each(["", "stream,seq", "[1]", '{"a":1}', exported()[0]!.replace("audit/1", "audit/2")])(
  "refuses %j as no export",
  (text) => expect(verify([text])).rejects.toMatchObject({ code: "not_an_export" }),
);
