import canonicalize from "canonicalize";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SYSTEM } from "../actor";
import { sha256 } from "../hash";
import { hashEvent } from "./chain";
import { isSignedBy, privateKeyOf, publicKeyOf, readCheckpoint, readPublicKeys, signCheckpoint } from "./checkpoint";

const key = privateKeyOf(Buffer.alloc(32, 7));
const checkpoint = signCheckpoint("signalbox/test", { size: 12, root: sha256("root") }, key);
const keys = readPublicKeys(publicKeyOf("signalbox/test", key).text);

test("the example in C2SP's signed-note verifies, and a changed one does not", () => {
  const published = readPublicKeys("example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k\n");
  const signature = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM=";
  const note = `This is an example message.\n\n— example.com/foo ${signature}\n`;
  expect([isSignedBy(note, published), isSignedBy(note.replace("an ", ""), published), isSignedBy(note, keys)]).toEqual(
    [true, false, false],
  );
});

test("an event is hashed in the form that RFC 8785 publishes, in 3.2.2 and 3.2.3", () => {
  const data = JSON.parse(String.raw`{
    "numbers": [333333333.33333329, 1E30, 4.50, 2e-3, 0.000000000000000000000000001],
    "string": "\u20ac$\u000F\u000aA'\u0042\u0022\u005c\\\"\/",
    "literals": [null, true, false],
    "sorted": {"\u20ac": 5, "\r": 1, "\ufb33": 7, "1": 2, "\ud83d\ude00": 6, "\u0080": 3, "\u00f6": 4}}`);
  const canonical = [
    '{"actor":{"id":"signalbox","name":"Signalbox","role":"system","type":"system"},"at":"","data":',
    '{"literals":[null,true,false],"numbers":[333333333.3333333,1e+30,4.5,0.002,1e-27],',
    '"sorted":{"\\r":1,"1":2,"\u0080":3,"\u00f6":4,"\u20ac":5,"\u{1f600}":6,"\ufb33":7},',
    `"string":"\u20ac$\\u000f\\nA'B\\"\\\\\\\\\\"/"}`,
    ',"prev_hash":null,"seq":1,"stream":"s","type":"t"}',
  ].join("");
  expect(hashEvent({ stream: "s", seq: 1, at: "", actor: SYSTEM, type: "t", data, prev_hash: null })).toBe(
    sha256(canonical),
  );
});

test("any event is hashed as a general implementation of RFC 8785 would write it", () => {
  const text = fc.string({ unit: "binary" });
  const events = fc.record({
    stream: text,
    seq: fc.nat(),
    at: text,
    actor: fc.record({ type: fc.constant("user" as const), id: text, name: text, role: fc.constant("admin" as const) }),
    type: text,
    data: fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text))),
    prev_hash: fc.option(text),
  });
  fc.assert(
    fc.property(events, (event) => hashEvent(event) === sha256(canonicalize(event)!)),
    { seed: 1, numRuns: 50 },
  );
});

test("a checkpoint still verifies as an editor saves it, and with a witness's signature", () => {
  const { note } = checkpoint;
  for (const text of [
    note,
    note.trimEnd(),
    `\ufeff${note.replaceAll("\n", "\r\n")}\r\n`,
    `${note}— witness AAAAAAAA\n`,
  ]) {
    const read = readCheckpoint(text);
    expect([read.size, read.root, isSignedBy(read.note, keys)]).toEqual([12, checkpoint.root, true]);
  }
  expect(isSignedBy(note.replace("\n12\n", "\n11\n"), keys)).toBe(false);
});

test("what is no checkpoint, or no key, is refused by name", () => {
  for (const text of ["", "{}", checkpoint.note.split("\n\n")[0]!, checkpoint.note.replace("\n12\n", "\n012\n")]) {
    expect(() => readCheckpoint(text)).toThrow("not a checkpoint");
  }
  for (const text of ["", checkpoint.note, keys[0]!.text.replace("test", "other")]) {
    expect(() => readPublicKeys(text)).toThrow("no public key");
  }
});
