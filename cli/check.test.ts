import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkReportSchema } from "../lib/core/check/report";
import { packageRoot } from "../lib/package-root";
import { buildSignalbox } from "../test/support/cli";
import { answers, asks, chatRun, lines, user } from "../test/support/traces";

const folder = mkdtempSync(join(tmpdir(), "signalbox-test-"));
beforeAll(buildSignalbox, 240_000);
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function start(args: string[]) {
  return spawn(process.execPath, ["bin/signalbox.js", "check", ...args], { cwd: packageRoot });
}

async function check(args: string[], input = "") {
  const child = start(args);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

const failing = {
  id: "booking",
  messages: [
    user("Book a seat"),
    asks("c1", "find_train", { to: "Crewe" }),
    answers("c1", { error: "Timetable unavailable", train: "TR-88213" }),
    asks("c2", "book", { train: "TR-88213" }),
    answers("c2", "Booked"),
  ],
};

test("a sound trace on standard input exits with 0", async () => {
  const stdout = "Checked 1 call in 1 run: no findings.\n";
  expect(await check(["-"], lines(chatRun("a")))).toEqual({ code: 0, stdout, stderr: "" });
});

test("a finding exits with 1, and shows its call, its evidence and its spread", async () => {
  const { code, stdout } = await check([saved("failing.jsonl", lines(chatRun("a"), failing))]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^booking \(line 2, openai-chat\)[^]*Call 1, find_train: failure[^]*\{"to":"Crewe"\}/);
  expect(stdout).toMatch(/Expected .+\n +Actual .*Timetable unavailable.*\n +Evidence [^]*Spread to +call 2 \(book\)/);
  expect(stdout).toMatch(/Checked 3 calls in 2 runs: 1 finding in 1 run.\n$/);
});

test("--json prints a report for each run, with a step for each call", async () => {
  const { stdout } = await check(["-", "--json"], lines(failing, { messages: [user("Hello")] }));
  const reports = stdout.trimEnd().split("\n");
  expect(reports.map((line) => checkReportSchema.parse(JSON.parse(line)))).toMatchObject([
    { workflow_id: "booking", steps: [{ status: "failure", downstream_impact: ["c2"] }, { status: "success" }] },
    { steps: [] },
  ]);
});

test("damage is named on standard error, and a file with damage never passes", async () => {
  const { code, stdout, stderr } = await check(["-"], lines(chatRun("a"), '{"messages": [', chatRun("b")));
  expect(code).toBe(2);
  expect(stderr).toMatch(/^standard input, line 2: The record is cut off/);
  expect(stdout).toBe("Checked 2 calls in 2 runs: no findings. 1 damaged record could not be checked.\n");
});

test.each([[[]], [["--json"]]])("control characters from the trace are escaped (%j)", async (flags) => {
  const odd = "\x1b[2J\x9b\x07\u202e";
  const messages = [user(odd), asks(odd, odd, { odd }), { ...answers(odd, odd), is_error: true }];
  const { stdout, stderr } = await check(["-", ...flags], lines({ id: odd, messages }, odd));
  expect(stdout).toContain("\\u001b[2J\\u009b\\u0007\\u202e");
  expect(stderr).toContain("line 2");
  expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
});

test("--modes adds a failure mode", async () => {
  const added = [{ id: "punctual", description: "Too good to be true", match: { contains: "on time" } }];
  const { code, stdout } = await check(["-", "--modes", saved("on.json", lines({ added }))], lines(chatRun("a")));
  expect(code).toBe(1);
  expect(stdout).toContain("failure (punctual)");
});

test.each([
  [() => [join(folder, "absent.json")], /absent\.json: .*no such file/],
  [() => [saved("orders.csv", "id,total\n1,20\n")], /orders\.csv: .*known forms are OpenAI/],
  [() => ["-", "--modes", saved("off.json", '{"disabled": [{"mode": "nil"}]}')], /off\.json: .*no failure mode "nil"/],
])("unreadable input exits with 2 and one line that names the cause (%#)", async (args, cause) => {
  const { code, stdout, stderr } = await check(args());
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr.trimEnd().split("\n")).toEqual([expect.stringMatching(cause)]);
});

test("a reader that leaves stops the check quietly, and the unchecked rest does not pass", async () => {
  const child = start([saved("long.jsonl", lines(chatRun("a")).repeat(20_000)), "--json"]);
  await once(child.stdout, "data");
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: "" });
});
