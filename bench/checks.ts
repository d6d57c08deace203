import { checkStep } from "../lib/core/check/check-step";
import type { CheckedStep } from "../lib/core/check/checked-step";
import { DEFAULT_CHECK_SETTINGS } from "../lib/core/check/failure-mode";
import type { Json, JsonObject } from "../lib/core/json";
import type { Figure } from "./measure";

const KB = 1000;
const TARGET_MS = 1;
/** Linear time keeps this ratio near 1, apart from caches and garbage collection. Quadratic time makes it 100. */
const MOST_GROWTH = 3;

function rows(amount: number): JsonObject[] {
  return Array.from({ length: amount }, (_, id) => ({ id, name: `Article ${id}`, price: id / 4, note: null }));
}

/** Each makes an output out of so many pieces. */
const SHAPES: Record<string, (pieces: number) => Json> = {
  rows: (pieces) => ({ results: rows(pieces) }),
  "JSON in a string": (pieces) => ({ status: 200, body: JSON.stringify({ items: rows(pieces) }) }),
  "JSON in JSON in a Python repr": (pieces) => {
    const reply = JSON.stringify({ content: [{ type: "text", text: JSON.stringify(rows(pieces), null, 2) }] });
    return `content=[TextContent(type='text', text='${reply.replaceAll("\\", "\\\\")}')] isError=False`;
  },
  "cut-off JSON": (pieces) => JSON.stringify(rows(pieces)).slice(0, -20),
  "a batch with failures": (pieces) =>
    rows(pieces).map((_, row) => ({ row, success: row % 2 === 0, error: row % 2 ? "Locked" : null })),
  "an HTML page": (pieces) =>
    `<!doctype html><title>Shop</title>${'<div class="tile"><img src="a.png"></div>'.repeat(pieces)}<p>Open</p></html>`,
  "a log": (pieces) => "2031-03-04 10:00:00 ERROR The connection was reset\n".repeat(pieces),
};

export async function benchChecks(): Promise<Figure[]> {
  const shapes = Object.entries(SHAPES).map(([name, make]) => ({
    name,
    small: msPerKb(make, 10),
    medium: msPerKb(make, 100),
    large: msPerKb(make, 1000),
  }));
  const slowest = (size: "small" | "medium" | "large"): number =>
    1000 * Math.max(...shapes.map((shape) => shape[size]));
  const growth = Math.max(...shapes.map(({ small, large }) => large / small));
  return [
    ...shapes.map(({ name, small }) => ({
      name: `check 10 KB: ${name}`,
      value: small * 10,
      unit: "ms",
      target: TARGET_MS,
    })),
    { name: "check, slowest shape, at 10 KB", value: slowest("small"), unit: "µs/KB" },
    { name: "check, slowest shape, at 100 KB", value: slowest("medium"), unit: "µs/KB" },
    { name: "check, slowest shape, at 1 MB", value: slowest("large"), unit: "µs/KB" },
    {
      name: "check, time per KB at 1 MB over that at 10 KB, worst shape",
      value: growth,
      unit: "×",
      target: MOST_GROWTH,
    },
  ];
}

/** The mean processor time once warm. It counts garbage collection, and not the wait for a busy machine. */
function msPerKb(make: (pieces: number) => Json, kilobytes: number): number {
  const sizeOf = (output: Json): number => (typeof output === "string" ? output : JSON.stringify(output)).length;
  const output = make(Math.ceil((kilobytes * KB * 200) / sizeOf(make(200))));
  const step: CheckedStep = {
    id: "fetch",
    name: "fetch",
    tool: { name: "fetch", effect: "read", idempotent: true },
    args: { url: "https://shop.example/articles" },
    output,
    reads: [],
  };
  const rounds = Math.max(10, 5000 / kilobytes);
  const run = (): void => {
    for (let round = 0; round < rounds; round++) checkStep(step, DEFAULT_CHECK_SETTINGS);
  };
  run();
  const before = process.cpuUsage();
  run();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / rounds / (sizeOf(output) / KB);
}
