import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answers, asks, batch, chatRun, executes, lines, read, readRun, span, user } from "../../test/support/traces";
import { stringifyJson } from "../core/json";

const [a, b, c] = [chatRun("a"), chatRun("b"), chatRun("c")];
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

async function outline(file: string | object) {
  const { runs, damaged } = await read(file);
  return { runs: runs.map(({ name }) => name), damaged: damaged.map(({ line }) => line) };
}

describe("layouts", () => {
  const LAYOUTS: ((runs: object[]) => string)[] = [
    (runs) => lines(...runs),
    (runs) => `\ufeff\r\n${lines(...runs).replaceAll("\n", "\r\n\r\n")}`,
    (runs) => JSON.stringify(runs),
    (runs) => pretty(runs),
    (runs) => pretty({ runs }).replace(/^ +/gm, ""),
    (runs) => `{"runs": [\n${runs.map((run) => JSON.stringify(run)).join(",\n")}\n]}`,
    (runs) => runs.map(pretty).join("\n"),
  ];
  const text = fc.string({ unit: fc.constantFrom(...'"\\{}[],:\n\0é😀 a', "\ud800") });

  test("every layout gives the same outputs, wherever the chunks end", async () => {
    const file = [
      fc.array(text, { minLength: 1 }),
      fc.constantFrom(...LAYOUTS),
      fc.integer({ min: 1, max: 99 }),
    ] as const;
    await fc.assert(
      fc.asyncProperty(...file, async (outputs, layout, chunkBytes) => {
        const { runs, damaged } = await read(layout(outputs.map((output) => chatRun("a", output))), { chunkBytes });
        expect(damaged).toEqual([]);
        expect(runs.map(({ calls }) => calls[0]?.output)).toEqual(outputs);
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  test("a run says on which line it starts", async () => {
    expect((await read(lines(a, "", b))).runs.map(({ line }) => line)).toEqual([1, 3]);
    expect((await read(pretty([a, b]))).runs.map(({ line }) => line)).toEqual([2, 2 + pretty(a).split("\n").length]);
  });

  test("a list of messages on each line is a run on each line", async () => {
    expect(await outline(lines(a.messages, b.messages))).toEqual({ runs: ["run 1", "run 2"], damaged: [] });
  });

  test("a message a line is one run, whatever other events the log has", async () => {
    const logged = a.messages.map((message) => ({ type: "entry", message }));
    const run = await readRun(lines({ type: "start" }, logged[0], logged[1], { type: "tokens", used: 9 }, logged[2]));
    expect(run).toMatchObject({ line: 2, calls: [{ output: "On time" }] });
  });

  test("lines of messages part by session, or where the system prompt comes again", async () => {
    const system = { role: "system", content: "Be brief" };
    const mixed = a.messages.flatMap((message) => ["x", "y"].map((sessionId) => ({ sessionId, message })));
    for (const file of [lines(system, ...mixed), lines(system, ...a.messages, system, ...b.messages)]) {
      const { runs } = await read(file);
      expect(runs.map(({ calls }) => calls.map(({ output }) => output))).toEqual([["On time"], ["On time"]]);
    }
  });

  test("runs keep the file's order when spans, which must wait for its end, stand among them", async () => {
    const file = lines(a, batch(span("f1", "1", 0, executes("t"))), b, batch(span("f1", "2", 1, executes("t"))));
    expect((await outline(file)).runs).toEqual(["a", "f1", "b"]);
  });

  test("spans come back whole when there are too many to hold in memory", async () => {
    const outputs = Array.from({ length: 40 }, (_, index) => `${index}é\ud800${"x".repeat(500_000)}`);
    const spans = outputs.map((output, index) => span(`f${index % 2}`, `${index}`, index, executes("t", output)));
    const { runs } = await read(lines(...spans.map((one) => batch(one))));
    expect(outputs.every((output, index) => runs[index % 2]?.calls[index >> 1]?.output === output)).toBe(true);
  });
});

test("big integers and a key named __proto__ survive", async () => {
  const value = '{"id":12345678901234567890,"__proto__":{"x":1}}';
  const { calls } = await readRun(JSON.stringify([asks("c", "t", value), answers("c", "@")]).replace('"@"', value));
  expect([stringifyJson(calls[0]?.args), stringifyJson(calls[0]?.output)]).toEqual([value, value]);
});

test("Python's NaN and Infinity are read as strings, and the same words in a string stay as they are", async () => {
  const { calls } = await readRun(JSON.stringify(chatRun("a", "@")).replace('"@"', '[NaN, -Infinity, "\\"[NaN]"]'));
  expect(calls[0]?.output).toEqual(["NaN", "-Infinity", '"[NaN]']);
});

describe("damage", () => {
  test.each([0, 1, 2])("line %i of three may be cut anywhere, and the others are read", async (index) => {
    for (const records of [[a, b, c], [a, b, c].map(({ messages }) => messages)]) {
      const whole = JSON.stringify(records[index]);
      for (let length = 1; length < whole.length; length++) {
        const { runs, damaged } = await read(lines(...(records as unknown[]).with(index, whole.slice(0, length))));
        const others = ["a", "b", "c"].filter((_, at) => at !== index);
        const rest = runs.filter(({ line }) => line !== index + 1);
        expect({ length, lines: [...new Set(damaged.map(({ line }) => line))] }).toEqual({
          length,
          lines: [index + 1],
        });
        expect(rest.map(({ calls }) => calls.map(({ args }) => args.train))).toEqual(others.map((id) => [id]));
      }
    }
  });

  test("each line that is no trace is named", async () => {
    const file = lines("Starting", "[INFO] it's \"up", a, { error: "timeout" }, "null", { type: "note" }, b);
    const { runs, damaged } = await outline(file);
    expect(runs).toEqual(["a", "b"]);
    expect(damaged).toEqual([1, 2, 4, 5, 6]);
  });

  test("a line that is not UTF-8 is damage, and is never read as something else", async () => {
    const { runs, damaged } = await read(Buffer.from(lines(chatRun("é"), b), "latin1"));
    expect(runs).toMatchObject([{ name: "b" }]);
    expect(damaged).toEqual([{ line: 1, message: "The record is not UTF-8 text" }]);
  });

  test.each([JSON.stringify, pretty])("a list that is cut off gives the runs before the cut (%#)", async (write) => {
    const whole = write([a, b, c]);
    for (const end of [whole.lastIndexOf("On time"), whole.lastIndexOf("{", whole.lastIndexOf('"c",'))]) {
      expect(await outline(whole.slice(0, end))).toEqual({ runs: ["a", "b"], damaged: [expect.any(Number)] });
    }
  });

  test.each([
    ['"id": "b"', '"id": "b'],
    ['"id": "b"', '"id": b'],
    ['"id": "b"', '"id": {"b": 1'],
  ])("a broken run in an indented list costs only itself (%#)", async (sound, broken) => {
    const start = 2 + pretty(a).split("\n").length;
    expect(await outline(pretty([a, b, c]).replace(sound, broken))).toEqual({ runs: ["a", "c"], damaged: [start] });
  });

  test("a damaged message in a log costs only itself", async () => {
    const { runs, damaged } = await read(lines(user("Go"), '{"role": "assis', ...a.messages.slice(1)));
    expect(runs).toMatchObject([{ goal: "Go", calls: [{ output: "On time" }] }]);
    expect(damaged).toMatchObject([{ line: 2 }]);
  });
});

describe("refusals", () => {
  test.each([
    ["empty_trace", ""],
    ["empty_trace", " \n[]\n"],
    ["unknown_trace_form", '{"orders": [{"id": 1}]}'],
    ["unknown_trace_form", "id,tool\n".repeat(5000)],
    ["unknown_trace_form", Buffer.from(`\ufeff${lines(a, b)}`, "utf16le")],
    ["unknown_trace_form", gzipSync(lines(a, b))],
  ])("%s names the known forms (%#)", async (code, file) => {
    const message = expect.stringMatching(/OpenAI chat.*Responses.*Anthropic.*LangChain.*OTLP.*UTF-8/);
    await expect(read(file)).rejects.toMatchObject({ name: "Refusal", code, message });
  });

  test("a broken document is told where it breaks", async () => {
    await expect(read(pretty(a).replace('"role": "user"', '"role": user'))).rejects.toThrow(/not valid JSON.*line 5\./);
  });

  test("nesting is read up to the limit, and named past it", async () => {
    const nested = (levels: number) =>
      JSON.stringify(a).replace('"On time"', "[".repeat(levels - 3) + "]".repeat(levels - 3));
    expect((await read(nested(100))).runs).toHaveLength(1);
    const message = "Line 1: The record nests 101 levels deep, and the limit is 100.";
    await expect(read(nested(101))).rejects.toMatchObject({ code: "too_deep", message });
    expect((await read(nested(101), { maxDepth: 101 })).runs).toHaveLength(1);
    expect(await outline(lines(nested(100_000), b))).toEqual({ runs: ["b"], damaged: [1] });
  });
});

const PUBLIC_TRACES = join(import.meta.dirname, "../../../shared/data/traces");

describe.skipIf(!existsSync(PUBLIC_TRACES))("public traces", () => {
  const COUNTS: Record<string, [runs: number, calls: number]> = {
    "livemcpbench.json": [62, 465],
    "tau-airline.json": [34, 224],
    "tau-retail.json": [33, 314],
    "toolbench.jsonl": [11, 242],
    "formats/anthropic-parallel.json": [1, 2],
    "formats/anthropic-single.json": [1, 1],
    "formats/langchain-in-span.json": [1, 2],
    "formats/langchain.json": [1, 2],
    "formats/otlp-genai-tempo.json": [1, 1],
    "formats/otlp-openinference.json": [1, 1],
    "formats/responses-parallel.json": [1, 2],
    "formats/responses-single.json": [1, 1],
  };

  test.each(Object.entries(COUNTS))("%s is read whole", async (file, counts) => {
    const { runs, damaged } = await read(readFileSync(join(PUBLIC_TRACES, file)));
    const answered = runs.flatMap(({ calls }) => calls).filter(({ output }) => output !== undefined);
    expect([runs.length, answered.length, damaged]).toEqual([...counts, []]);
    expect(runs.flatMap(({ calls }) => calls)).toHaveLength(answered.length);
  });
});
