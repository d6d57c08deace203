import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { expectReplayToMatch, ok } from "../../../test/support/api-kit";
import { describeOnAnyDatabase, describeOnDatabases, type TestServer } from "../../../test/support/server";
import { packageRoot } from "../../package-root";
import { sweepTraces } from "./sweep";

const JSON_TYPE = { "content-type": "application/json" };
const PROTOBUF_TYPE = { "content-type": "application/x-protobuf" };
const GZIP = { "content-encoding": "gzip" };

function post(server: TestServer, body: string | Uint8Array, headers: object = JSON_TYPE, key = server.agent.token) {
  const all = { authorization: `Bearer ${key}`, connection: "close", ...headers };
  return fetch(`${server.url}/v1/traces`, { method: "POST", body: body as BodyInit, headers: all });
}

const batchOf = (...spans: object[]) => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

/** Lets time pass for the waiting spans, and sweeps as two replicas would. */
async function after(server: TestServer, interval: string) {
  const { services } = server;
  await services.database.query("UPDATE pending_span SET received_at = received_at - $1::text::interval", [interval]);
  await Promise.all([sweepTraces(services), sweepTraces(services)]);
}

/** Waits for the server's own sweep, which may have been first. */
async function drained({ services }: TestServer) {
  await vi.waitFor(async () => expect(await services.database.query("SELECT 1 FROM pending_span")).toEqual([]), 10_000);
}

async function runsOf(server: TestServer, traceId: string) {
  const { data } = await ok(server.operator.get(`/runs?label=trace=${traceId}`));
  const runs = await Promise.all(data.map(({ id }) => ok(server.operator.get(`/runs/${id}`))));
  return runs.sort((left, right) => left.external_id.localeCompare(right.external_id));
}

function traceOn(server: TestServer) {
  const id = randomBytes(16).toString("hex");
  const span = (number: number, attributes: Record<string, string> = {}, more = {}) => ({
    traceId: id.toUpperCase(),
    spanId: String(number).padStart(16, "0"),
    parentSpanId: "0000000000000099",
    startTimeUnixNano: `${number}000000`,
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
    ...more,
  });
  return {
    id,
    span,
    root: span(99, { "input.value": "Book a seat" }, { parentSpanId: "" }),
    tool: (number: number, name: string, more: object = { "gen_ai.tool.call.result": `Seat ${number}` }) =>
      span(number, { "gen_ai.tool.name": name, ...more }),
    send: async (...spans: object[]) => expect(await (await post(server, batchOf(...spans))).json()).toEqual({}),
    runs: () => runsOf(server, id),
    tools: async () => (await runsOf(server, id)).map(({ steps }) => steps.map(({ tool }) => tool)),
  };
}

describeOnDatabases(
  "spans that wait for their trace",
  (getServer) => {
    test("make one run, in order, from batches that are shuffled, repeated and parted by a restart", async () => {
      const server = getServer();
      const trace = traceOn(server);
      const odd = "a\u0000b\ud83d";
      const [find, book] = [trace.tool(1, "find", { "gen_ai.tool.call.result": odd }), trace.tool(2, "book")];
      await Promise.all([trace.send(book, book, find), trace.send(find, book)]);
      await after(server, "4 minutes");
      expect(await trace.runs()).toEqual([]);
      await server.restart();
      await trace.send(trace.root, find);
      await after(server, "6 seconds");
      await drained(server);

      const runs = await trace.runs();
      expect(runs).toMatchObject([
        { goal: "Book a seat", agent: { name: "agent" }, steps: [{ tool: "find", output: odd }, { tool: "book" }] },
      ]);
      await expectReplayToMatch(server, runs[0].id);
    });

    test("make a run with no root, and a further one of only the calls that come late or are too many", async () => {
      const server = getServer();
      const trace = traceOn(server);
      const first = trace.tool(1, "find", { "gen_ai.tool.call.id": "c1", "gen_ai.tool.call.result": "Seat 4" });
      const second = trace.tool(2, "find");
      await trace.send(first, second);
      await after(server, "5 minutes");
      await drained(server);

      const history = JSON.stringify([
        {
          role: "assistant",
          tool_calls: [{ id: "c1", type: "function", function: { name: "find", arguments: "{}" } }],
        },
        { role: "tool", tool_call_id: "c1", content: "Seat 4" },
      ]);
      await trace.send(second, trace.span(3, { "gen_ai.input.messages": history }), trace.root);
      await after(server, "6 seconds");
      await drained(server);
      expect(await trace.tools()).toEqual([["find", "find"]]);

      await trace.send(first, ...["find", "hold", "pay", "mail"].map((name, index) => trace.tool(4 + index, name)));
      await after(server, "5 minutes");
      await drained(server);
      expect(await trace.tools()).toEqual([["find", "find"], ["find", "hold", "pay"], ["mail"]]);
    });

    test("are taken in pieces when they are large, and kept for another try when they cannot be stored", async () => {
      const server = getServer();
      const { database } = server.services;
      const [large, broken] = [traceOn(server), traceOn(server)];
      await large.send(large.tool(1, "find"), large.tool(2, "book"));
      await broken.send(broken.tool(1, "find"), broken.root);
      const rewrite = (to: string, id: string) =>
        database.query(`UPDATE pending_span SET span = ${to} WHERE trace_id = $1 AND span LIKE '%find%'`, [id]);
      await rewrite("'x' || span", broken.id);
      await rewrite(`span || repeat(' ', ${32 * 2 ** 20})`, large.id);
      await after(server, "6 seconds");
      await vi.waitFor(async () => expect(await large.tools()).toEqual([["find"]]), 10_000);

      await rewrite("substr(span, 2)", broken.id);
      await after(server, "11 minutes");
      await drained(server);
      expect([await large.tools(), await broken.tools()]).toEqual([[["find"], ["book"]], [["find"]]]);
    });

    test("are kept apart for each agent, and make no run if no agent was at work", async () => {
      const server = getServer();
      const [shared, plain] = [traceOn(server), traceOn(server)];
      await shared.send(shared.tool(1, "find"), shared.span(2, {}, { flags: 0x301 }));
      await post(server, batchOf(shared.tool(1, "book"), shared.root), JSON_TYPE, server.otherAgent.token);
      await plain.send(plain.span(1, { "db.system": "postgresql" }), plain.span(2, {}, { parentSpanId: undefined }));
      await after(server, "6 seconds");
      await drained(server);
      const made = (await shared.runs()).map(({ agent, steps }) => `${agent.name} ${steps.map(({ tool }) => tool)}`);
      expect(made.sort()).toEqual(["agent find", "other-agent book"]);
      expect(await plain.runs()).toEqual([]);
    });
  },
  { env: { SIGNALBOX_MAX_STEPS: "3", SIGNALBOX_LOG_LEVEL: "silent" } },
);

// An instrumented agent that knows nothing of Signalbox. It prints each trace's id.
const AGENT = `
  const { BasicTracerProvider, BatchSpanProcessor } = require("@opentelemetry/sdk-trace-base");
  const { ROOT_CONTEXT, trace } = require("@opentelemetry/api");
  for (const [form, compression] of [["http", "none"], ["proto", "gzip"]]) {
    const { OTLPTraceExporter } = require("@opentelemetry/exporter-trace-otlp-" + form);
    const processor = new BatchSpanProcessor(new OTLPTraceExporter({ compression }), { maxExportBatchSize: 2 });
    const provider = new BasicTracerProvider({ spanProcessors: [processor] });
    const tracer = provider.getTracer("agent");
    const root = tracer.startSpan("agent", { attributes: { "input.value": "Book a seat to Crewe" } });
    let startTime = Date.now();
    const call = (name, more) => tracer.startSpan("execute_tool " + name,
      { startTime: startTime++, attributes: { "gen_ai.operation.name": "execute_tool", ...more } },
      trace.setSpan(ROOT_CONTEXT, root));
    call("find_train", {
      "gen_ai.tool.call.arguments": '{"id":12345678901234567890}',
      "gen_ai.tool.call.result": '{"error":"Timetable unavailable"}',
    }).end();
    call("get_fares", { "gen_ai.tool.call.result": [0, 2.5] }).end();
    call("unrecorded").end();
    const failing = call("book");
    failing.recordException(new Error("Sold out"));
    failing.setStatus({ code: 2 }).end();
    root.end();
    provider.shutdown().then(() => console.log(root.spanContext().traceId));
  }`;

describeOnAnyDatabase("the OTLP endpoint", (getServer) => {
  test("with the page's settings, takes the official exporters' spans and brings a finding to the queue", async () => {
    const server = getServer();
    const page = readFileSync(join(packageRoot, "docs/integrations/opentelemetry.md"), "utf8");
    const settings = /```sh\n(.*?)```/s
      .exec(page)![1]!
      .replace("http://127.0.0.1:3000", server.url)
      .replace("YOUR_AGENT_KEY", server.agent.token);
    // Without it, the exporters would write to their default address.
    expect(settings).toContain(`export OTEL_EXPORTER_OTLP_ENDPOINT=${server.url}\n`);
    const { stdout } = await promisify(execFile)("sh", ["-ec", `${settings}"$0" -e "$1"`, process.execPath, AGENT], {
      cwd: packageRoot,
      env: { PATH: process.env.PATH } as unknown as NodeJS.ProcessEnv,
    });
    await after(server, "6 seconds");
    await drained(server);

    const traceIds = stdout.trim().split("\n");
    expect(traceIds).toHaveLength(2);
    for (const traceId of traceIds) {
      const [run] = await runsOf(server, traceId);
      expect(run).toMatchObject({ goal: "Book a seat to Crewe", imported: true, check_status: "partial_failure" });
      expect(run.steps).toMatchObject([
        { tool: "find_train", args: { id: { value: "12345678901234567890" } } },
        { tool: "get_fares", output: [0, 2.5] },
        { tool: "unrecorded" },
        { tool: "book", status: "failed", error: { message: "Sold out" } },
      ]);
      const { data: items } = await ok(server.operator.get(`/escalations?status=open&run_id=${run.id}`));
      expect(items).toMatchObject([{ reason: "PARTIAL_FAILURE", step_id: run.steps[0].id }]);
      expect((await ok(server.operator.get(`/escalations/${items[0].id}`))).report.steps).toHaveLength(1);
      await ok(server.operator.post(`/escalations/${items[0].id}/resolve`, { action: "accept" }));
      await expectReplayToMatch(server, run.id);
    }
  });

  test("takes the valid spans of a batch, and counts the others", async () => {
    const server = getServer();
    const trace = traceOn(server);
    const invalid = [{ traceId: "0".repeat(32) }, { spanId: "12" }, { traceId: undefined }];
    const batch = batchOf(trace.tool(1, "find"), trace.root, ...invalid.map((ids) => trace.span(2, {}, ids)));
    const { partialSuccess } = await ok(server.agent.post("/traces", batch));
    expect(partialSuccess).toEqual({ rejectedSpans: "3", errorMessage: expect.stringContaining("trace id") });
    await after(server, "6 seconds");
    await drained(server);
    expect(await trace.tools()).toEqual([["find"]]);

    // One resource with one scope with one empty span. The answer's first field holds a first field of 1.
    const partly = await post(server, Buffer.from("0a0412021200", "hex"), PROTOBUF_TYPE);
    expect(Buffer.from(await partly.arrayBuffer()).toString("hex")).toMatch(/^0a..0801/);
    const empty = await post(server, "", PROTOBUF_TYPE);
    expect([empty.status, empty.headers.get("content-type"), await empty.text()]).toEqual([
      200,
      "application/x-protobuf",
      "",
    ]);
  });

  // 1 GiB once it is unpacked.
  const bomb = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20))));
  test.each([
    [400, "not JSON", "{", JSON_TYPE],
    [400, "resourceSpans", '{"spans":[]}', JSON_TYPE],
    [400, "nests deeper", "[".repeat(200) + "]".repeat(200), JSON_TYPE],
    [400, "in protobuf", "\n\x7fshort", PROTOBUF_TYPE],
    [400, "not gzip", "{}", { ...JSON_TYPE, ...GZIP }],
    [401, "", "", { ...PROTOBUF_TYPE, authorization: "" }],
    [413, "8,388,608 bytes", bomb, { ...PROTOBUF_TYPE, ...GZIP }],
    [413, "8,388,608 bytes", Buffer.alloc(2 ** 23 + 1), JSON_TYPE],
    [415, "application/x-protobuf", "{}", { "content-type": "text/plain" }],
    [415, "gzip", "{}", { ...JSON_TYPE, "content-encoding": "br" }],
  ])("refuses with %i and a Status in the request's form: %s", async (status, cause, body, headers) => {
    const response = await post(getServer(), body, headers);
    const isProtobuf = headers["content-type"] === PROTOBUF_TYPE["content-type"];
    expect(response.status).toBe(status);
    expect(response.headers.get("content-type")).toBe((isProtobuf ? PROTOBUF_TYPE : JSON_TYPE)["content-type"]);
    const text = await response.text();
    expect(text.startsWith(isProtobuf ? "\x12" : '{"message":')).toBe(true);
    expect(text).toContain(cause);
  });
});
