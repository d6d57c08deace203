import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson, type Json } from "../../json";
import { toolInputSchema } from "../../plan/tool";
import { checkStep } from "../check-step";
import { isInOutput } from "../evidence";
import { DEFAULT_CHECK_SETTINGS } from "../failure-mode";

/** A tool is written "effect name". */
type Call = [tool: string, output: Json, args?: Json];

function check([spec, output, args = {}]: Call) {
  const [effect, name] = spec.split(" ");
  const tool = toolInputSchema.parse({ name, effect });
  return checkStep({ id: "s", name: "s", tool, args, output, reads: [] }, DEFAULT_CHECK_SETTINGS);
}

const json = JSON.stringify;
const mcp = (text: string) => ({ content: [{ type: "text", text }], isError: false });
const html = (title: string, body: string) =>
  `<!DOCTYPE html><html><head><title>${title}</title><script>let a = 1 < 2;</script></head><body>${body}</body></html>`;
const page = { url: "https://news.example/story/4" };
const prose = "The council met on Tuesday and agreed to widen the harbour road before winter. ".repeat(30);
const traceback = "Traceback (most recent call last):\n  File \"job.py\", line 3, in <module>\nKeyError: 'sku'";

const FAULTY: Record<string, Call[]> = {
  error_in_output: [
    ["read sql", mcp('{"success":false,"error_code":"SQL_ERROR"}')],
    ["write post_message", { ok: false, error: "channel_not_found" }],
    ["read weather", { cod: "404", message: "city not found" }],
    ["read weather", { status: "error", message: "The key was revoked" }],
    ["read geocode", { results: [], status: "REQUEST_DENIED" }],
    ["read get_order", { order_id: 7, error: "No such order" }, { order_id: 7 }],
    ["read http", { status: 200, headers: {}, body: json({ data: json({ error: { code: 13, message: "Broken" } }) }) }],
    ["read http", { statusCode: 502, body: "upstream closed" }],
    ["read graphql", { data: null, errors: [{ message: "Cannot query field x", path: ["x"] }] }],
    ["write graphql", { data: { productCreate: { product: null, userErrors: [{ message: "Title is blank" }] } } }],
    ["write invoke", { StatusCode: 200, FunctionError: "Unhandled", Payload: "{}" }],
    ["read rpc", { jsonrpc: "2.0", id: 4, error: { code: -32601, message: "Method not found" } }],
    ["read feed", { meta: { code: 401, message: "Bad key" }, data: [] }],
    ["write send", { errcode: 40001, errmsg: "invalid credential" }],
    ["financial refund", { id: "re_81", amount: 40, status: "failed" }],
    ["read py", "{'ok': False, 'reason': 'disk is full', 'at': (1, 2)}"],
    ["read py", "CallToolResult(content=[TextContent(type='text', text='It broke')], isError=True)"],
    ["read api", { detail: "Authentication credentials were not provided." }],
    ["read api", "```json\n" + json({ error: "Gone" }) + "\n```"],
    ["read python", traceback],
    ["write node", "TypeError: x is not a function\n    at main (/app/index.js:3:9)"],
    ["read sql", 'ERROR:  relation "user" does not exist\nLINE 1: select * from user'],
    ["write s3", "An error occurred (AccessDenied) when calling the PutObject operation: Access Denied"],
    ["read customer", "Customer 5512 not found."],
    ["financial charge", "Payment failed: card declined"],
    ["read lookup", "Fehler: Zugriff verweigert"],
    ["read lookup", "success: false\nreason: no route"],
    ["read browse", html("502 Bad Gateway", "<center><h1>502 Bad Gateway</h1></center><hr>nginx"), page],
    ["read browse", "HTTP/1.1 500 Internal Server Error\nContent-Length: 0"],
    ["read s3", '<?xml version="1.0"?>\n<Error><Code>NoSuchKey</Code><Message>No key</Message></Error>'],
  ],
  command_failed: [
    ["write shell", { exit_code: 2, stdout: "", stderr: "make: *** No rule to make target" }],
    ["write shell", "CompletedProcess(args=['ls'], returncode=1, stdout=b'', stderr=b'nope')"],
    ["write shell", { exitCode: 0, stdout: "", stderr: "curl: (6) Could not resolve host: a.example" }],
    ["write shell", { code: null, signal: "SIGKILL", stdout: "half", stderr: "" }],
    ["write shell", "bash: line 1: terrafrom: command not found"],
    ["write shell", "Compiling 4 files\nProcess exited with code 137"],
    ["write python", `Loading the model\n${traceback}`],
  ],
  timeout: [
    ["read search", "The request timed out after 30 seconds"],
    ["read search", { took: 30000, timed_out: true, hits: { hits: [{ _id: "a" }] } }],
  ],
  rate_limited: [
    ["read repos", { message: "API rate limit exceeded for this address", documentation_url: "https://d.example" }],
    ["read http", { status: 429, body: "" }],
  ],
  blocked_page: [
    ["read browse", html("Acme", '<form><input name="u"><input type="password"></form>'), page],
    ["read browse", html("Just a moment...", "<p>One more step</p>"), page],
    ["read browse", "Please verify you are a human before going on.", page],
    ["read browse", { url: "https://id.example/sso", title: "Sign in to Acme", text: "Email\nPassword" }, page],
    ["read download", "Please log in to continue."],
    ["read summarise", "I'm sorry, but I can't help with that."],
  ],
  stub: [
    ["read browse", html("Shop", '<div id="root"></div>'), page],
    ["read browse", html("Shop", "<noscript>You need to enable JavaScript to run this app.</noscript>"), page],
    ["read browse", "# Dashboard\n\nLoading…", page],
    ["read browse", "[Home](/) [About](/about)\n\n© Acme. All rights reserved.", page],
    ["read get_text", "[object Object]"],
  ],
  truncated: [
    ["read list", '{"users": [{"id": 1, "name": "Ann"}, {"id": 2, "na'],
    ["read read_file", `${prose}\n[output truncated]`],
    ["read tree", { tree: [{ path: "a" }], truncated: true }],
    ["write draft", { text: prose, finish_reason: "length" }],
    ["write complete", { id: "c1", choices: [{ message: { content: prose }, finish_reason: "length" }] }],
    ["read browse", `<!doctype html><html><body><p>${prose}`, page],
  ],
  partial_batch: [
    ["write import_rows", { total: 100, imported: 50 }],
    ["write send_all", { sent: 2 }, { to: ["a", "b", "c", "d"] }],
    ["write put_records", { FailedRecordCount: 3 }],
    ["write batch_write", { UnprocessedItems: { orders: [{ PutRequest: { Item: { id: 1 } } }] } }],
    [
      "write upload",
      {
        results: [
          { file: "a", ok: true },
          { file: "b", ok: false, error: "Too big" },
        ],
      },
    ],
    ["write sync", { status: "partial_success" }],
    ["write load", "Inserted 480 of 1000 rows"],
    ["read get_users", [{ id: 1, name: "Ann" }], { ids: [1, 2] }],
    ["read fetch_all", { requested: 20, returned: 10, items: [1] }],
  ],
  empty_file: [
    ["write export_orders", { path: "/out/orders.csv", bytes: 0 }],
    ["write export_orders", { status: "ok", rows: 0 }],
    ["write save", { file: "report.pdf", size: 0 }],
    ["write save", "Wrote 0 bytes to report.pdf"],
  ],
  empty_result: [
    ["read query", []],
    ["read query", null],
    ["read query", " "],
    ["read query", { rows: [], rowCount: 0, fields: ["id"] }],
    ["read search", { took: 2, hits: { total: { value: 0, relation: "eq" }, hits: [] } }],
    ["read describe_instances", { Reservations: [], ResponseMetadata: { HTTPStatusCode: 200 } }],
    ["read search", mcp("No results found for your query.")],
    ["read psql", " id | name\n----+-----\n(0 rows)"],
    ["read browse", { url: page.url, content: "" }, page],
    ["read get_quote", { price: null, currency: "" }],
    ["write searchTickets", "[]"],
    ["write export_csv", "id,name,total\n"],
  ],
  hollow_rows: [
    [
      "read query",
      [
        { id: 1, name: null, total: null },
        { id: 2, name: "", total: null },
      ],
    ],
    ["read scrape", { products: [{ title: "N/A", price: "N/A" }] }],
    ["read query", { rows: [[null, null]] }],
  ],
  not_applied: [
    ["write update_ticket", { id: 9, priority: "low" }, { id: 9, priority: "urgent" }],
    ["write set_user", { user: { id: 9, state: "inactive" } }, { id: 9, changes: { state: "active" } }],
    ["write set_limit", json({ id: 9, seats: 5 }), { id: 9, new_seats: 8 }],
    ["write sql", { rowCount: 0, rows: [] }, { sql: "UPDATE t SET a = 1 WHERE id = 4" }],
    ["write updateOne", { acknowledged: true, matchedCount: 0, modifiedCount: 0 }],
  ],
};

const SOUND: Call[] = [
  ...Array.of<Json>(null, {}, "", [], { ok: true }, 0, false, "OK", { result: null }).map((output): Call => [
    "write act",
    output,
  ]),
  ...Array.of<Json>(0, false, "0", { count: 0 }, { exists: false }, { balance: 0, holds: [] }, { ok: true }).map(
    (output): Call => ["read get", output],
  ),
  ["read get", { data: { total: 4 }, error: null, errors: [] }],
  ["read get", { errcode: 0, errmsg: "ok", value: 3 }],
  ["read get", { error: { code: 0, message: "Done" }, result: 1 }],
  ["read fit", { slope: 2.1, error: 0.03 }],
  ["read get_user", { id: 7, name: "Ann", phone: null, tags: [], notes: "" }],
  ["read get_cart", { id: 7, items: [] }],
  ["read get_job", { id: "j1", status: "failed", error: "Out of memory" }],
  ["read get_job", { job: { status: "failed" } }],
  ["read job_status", { status: "failed", reason: "Out of memory" }],
  ["read get_run", { id: 4, branch: "main", success: false, conclusion: "failure", exit_code: 1 }],
  ["write getPayment", { id: "p1", amount: 40, status: "declined" }],
  ["read get_issue", { number: 12, title: "Error: crash on start", body: traceback }],
  ["read get_issue", { number: 12, title: "Typo", body: "" }],
  ["read list_issues", [{ id: 1, title: "Error 500 at checkout", status: "error", error: "Timeout" }]],
  ["read read_file", "2031-01-04 10:00:01 ERROR The connection timed out\n2031-01-04 10:00:02 INFO Retrying"],
  ["read read_file", "ERROR: disk full\nINFO: cleaned up"],
  ["read tail_logs", `[ERROR] worker 3 died\n${traceback}`],
  ["read read_file", { path: "out.txt", content: "Error: this line is the file's" }],
  ["read read_file", 'try {\n  run();\n} catch (error) {\n  throw new Error("Failed to run");\n}'],
  ["read read_file", html("Sign in", '<input type="password">'), { path: "views/login.html" }],
  ["read read_file", "[server]\nport = 80"],
  ["read read_file", "[1] Smith, A history of errors"],
  ["read read_file", "{{ title }} is out now, {name}"],
  ["read browse", `Error handling in Rust\n\n${prose}`, page],
  ["read browse", html("Harbour road", `<a>Sign in</a><input type="password"><p>${prose}</p>`), page],
  ["read browse", html("Sign in", '<input type="password">'), { url: "https://acme.example/login" }],
  ["read browse", html("500 ways to save", "<p>Start with the heating.</p>"), page],
  ["read browse", `${prose}\n[content truncated]`, { ...page, max_length: 2400 }],
  ["read commit_subject", "Fix crash when the file is not found"],
  ["read policy", "Passwords must be twelve characters long."],
  ["read lint", { errors: [{ line: 3, message: "Unused variable" }], warnings: [] }],
  ["read scan", { findings: [] }],
  ["read review", { valid: false, errors: ["Bad postcode"] }],
  ["read list_objects", { Contents: [{ Key: "a", Size: 0 }], IsTruncated: true, NextContinuationToken: "t" }],
  ["read list", { total: 100, items: [{ id: 1 }], has_more: true }],
  ["read stat", { path: "/srv", type: "directory", size: 0 }],
  ["read stats", { processed: 900, failed: 4 }],
  ["write shell", { exit_code: 0, stdout: "", stderr: "Switched to branch 'main'" }],
  ["write shell", { exit_code: 0, stdout: "error: unused\n", stderr: "warning: old flag" }],
  ["write shell", { exit_code: 1, stdout: "", stderr: "" }, { command: "cat a | grep TODO" }],
  ["write shell", "12 passed, 0 failed\nExit code: 0"],
  ["write build", "No errors found."],
  ["write run_tests", { passed: 40, failed: 2 }],
  ["write sql", { command: "INSERT", rowCount: 1, rows: [] }, { sql: "insert into t values (1)" }],
  ["write sql", { rowsAffected: 0 }, { sql: "create table t (a int)" }],
  ["write import_rows", { total: 100, inserted: 60, updated: 30, skipped: 10, failed: 0, errors: [] }],
  ["write import_rows", { status: "running", total: 100, processed: 10 }],
  ["write create_order", { id: 3, total: 120, created: 1 }],
  ["write send_email", { sent: 1 }, { to: "a@b.example", attachments: ["a.pdf", "b.pdf"] }],
  ["delete purge", { deleted: 0 }],
  ["write write_file", { path: "a/.keep", bytes: 0 }, { path: "a/.keep", content: "" }],
  ["write post_message", { ok: true, text: "Error: the disk is full" }, { text: "Error: the disk is full" }],
  ["write record", { status: "failed", error: "Timeout" }, { status: "failed", error: "Timeout" }],
  ["read echo", { tags: [] }, { tags: [] }],
  [
    "write update_user",
    { id: 9, email: "ann@b.example", phone: "+15550100200" },
    { id: "9", email: "Ann@B.example", phone: "555-010-0200" },
  ],
  ["write update_user", { email: "new@b.example" }, { email: "old@b.example", new_email: "new@b.example" }],
  [
    "write update_event",
    { start: "2031-03-04T09:00:00Z", version: 4 },
    { start: "2031-03-04T10:00:00+01:00", version: 3 },
  ],
  ["write edit_file", { result: "ok", file_hash: "b2" }, { file_hash: "a1" }],
  ["write set_status", { status: "ok" }, { status: "closed" }],
  ["write add_stock", { sku: "A", quantity: 25 }, { sku: "A", quantity: 5 }],
];

describe.each(Object.entries(FAULTY))("%s", (mode, calls) => {
  it.each(calls.map((call) => [json(call).slice(0, 140), call] as const))("is found in %s", (_, call) => {
    const { failure_mode, evidence } = check(call);
    expect(failure_mode).toBe(mode);
    expect(evidence.length).toBeGreaterThan(0);
    for (const item of evidence) expect(isInOutput(call[1], item)).toBe(true);
  });
});

it.each(SOUND.map((call) => [json(call).slice(0, 140), call] as const))("passes %s", (_, call) => {
  expect(check(call)).toMatchObject({ status: "success", evidence: [] });
});

it("quotes an embedded error as it is written in the output", () => {
  const output = { body: json({ result: json({ error: 'No table "users" in this schema' }) }) };
  const quote = String.raw`No table \\\"users\\\" in this schema`;
  expect(check(["read sql", output]).evidence[0]).toMatchObject({ path: "/body", quote });
});

it("quotes only what is in the output, whatever the output is", () => {
  const key = fc.constantFrom("error", "status", "ok", "data", "rows", "text", "message", "size", "a/b", "__proto__");
  const leaf = fc.constantFrom<Json>(
    null,
    false,
    0,
    500,
    "",
    "failed",
    'Error: "é\ud83d"\n\0',
    "Loading...",
    parseJson("12345678901234567890"),
  );
  const { value } = fc.letrec<{ value: Json }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      leaf,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("value")), { maxLength: 3 }).map((entries) => Object.fromEntries(entries)),
      fc.tuple(tie("value"), fc.nat(60)).map(([inner, length]) => json(inner).slice(0, length)),
    ),
  }));
  const tool = fc.constantFrom("read get", "write update", "write export");
  const property = fc.property(tool, value, value, (spec, output, args) =>
    check([spec, output, args]).evidence.every((item) => isInOutput(output, item)),
  );
  fc.assert(property, { seed: 4, numRuns: 3000 });
});

// A rule that backtracked or recursed would not finish these at all.
it.each(["[", "{'a':", "\\", " ", "a", "a ", "<", "<script>", "](", "error: ", "x=1 ", "1", '["', "\n", "[[],"])(
  "survives 8 MB of %j, alone and after each kind of opening",
  (piece) => {
    const flood = piece.repeat(8e6 / piece.length);
    for (const opening of ["", "<html>", '{"error": "']) {
      const output = opening + flood;
      for (const item of check(["read browse", output, page]).evidence) expect(isInOutput(output, item)).toBe(true);
    }
  },
);

it("finds an error beside a value that is nested 100,000 deep", () => {
  const deep = JSON.parse("[".repeat(1e5) + "]".repeat(1e5)) as Json;
  expect(check(["write update", { ok: false, data: deep }, { data: deep }]).failure_mode).toBe("error_in_output");
  expect(check(["read get", { error: deep }]).failure_mode).toBe("error_in_output");
});
