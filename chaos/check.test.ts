import { expect, test } from "vitest";
import { findViolations, type Stored } from "./check";
import type { Entry } from "./ledger";

const pay = { run: "r", step: "pay" };
const approving: Entry = { kind: "deciding", ...pay, id: "e", action: "approve" };
const retrying: Entry = { kind: "deciding", ...pay, id: "e2", action: "retry" };
const ran = (attempt: string): Entry => ({ kind: "ran", ...pay, attempt });
const ledger: Entry[] = [
  { kind: "opened", run: "r", name: "n" },
  approving,
  { kind: "decided", id: "e", outcome: "approve" },
  ran("a"),
  { kind: "acknowledged", attempt: "a" },
];
const run = { id: "r", hasEnded: true, openItems: 0, replayMatches: true };
const outcomes = (changes = {}) => new Map(Object.entries({ e: "approve", a: "succeeded", ...changes }));
const stored: Stored = { runs: [run], outcomes: outcomes(), logFault: null };

test("a sound round has no violation, also if a person had a call repeated", () => {
  expect(findViolations(ledger, stored)).toEqual([]);
  expect(findViolations([retrying, ...ledger, ran("b")], stored)).toEqual([]);
});

test.each<[string, Entry[], Partial<Stored>]>([
  ["Lost run", ledger, { runs: [] }],
  ["Lost result", ledger, { outcomes: outcomes({ a: "lapsed" }) }],
  ["Lost decision", ledger, { outcomes: outcomes({ e: "reject" }) }],
  ["Repeated side effect", [...ledger, ran("b")], {}],
  ["Repeated side effect", [retrying, ...ledger, ran("a")], {}],
  ["Repeated side effect", [retrying, retrying, ...ledger, ran("b"), ran("c")], {}],
  ["Unapproved call", [ran("a"), approving], {}],
  ["Stuck run", ledger, { runs: [{ ...run, hasEnded: false }] }],
  ["Replay differs", ledger, { runs: [{ ...run, replayMatches: false }] }],
  ["Broken log", ledger, { logFault: "A gap" }],
])("it finds: %s", (kind, entries, changes) => {
  expect(findViolations(entries, { ...stored, ...changes })).toEqual([expect.stringMatching(`^${kind}: `)]);
});
