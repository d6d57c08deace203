import type { Tool, ToolFunctions } from "signalbox/sdk";
import { read, readRecords, write, writeIfAbsent } from "./files";
import { objectOf } from "./schema";

type Sale = { id: number; sku: string; total: number; status: string };

const SAMPLE_SALES: Sale[] = [
  { id: 2001, sku: "FLASK-1L", total: 24, status: "shipped" },
  { id: 2002, sku: "TENT-2P", total: 289, status: "shipped" },
  { id: 2003, sku: "SOCKS-M", total: 11, status: "cancelled" },
  { id: 2004, sku: "STOVE-2", total: 45, status: "shipped" },
  { id: 2005, sku: "FLASK-1L", total: 48, status: "open" },
];

const text = { type: "string" };

export const pipelineTools: Tool[] = [
  { name: "count_sales", description: "Count the shop's sales by status", effect: "read" },
  {
    name: "export_sales",
    description: "Write the sales that have a status to a file",
    idempotent: true,
    input_schema: objectOf({ status: text }),
  },
  {
    name: "load_table",
    description: "Replace a table of the warehouse with the rows of a file",
    idempotent: true,
    input_schema: objectOf({ file: text, table: { enum: ["sales"] } }),
  },
  {
    name: "publish_revenue",
    description: "Publish the revenue that a table adds up to",
    idempotent: true,
    input_schema: objectOf({ table: { enum: ["sales"] } }),
  },
];

const asLines = (sales: Sale[]): string => sales.map((sale) => `${JSON.stringify(sale)}\n`).join("");

export function seedSales(): Promise<void> {
  return writeIfAbsent("sales.jsonl", asLines(SAMPLE_SALES));
}

export const pipelineFunctions: ToolFunctions = {
  async count_sales() {
    const counts = new Map<string, number>();
    for (const { status } of await readRecords<Sale>("sales.jsonl")) counts.set(status, (counts.get(status) ?? 0) + 1);
    return Object.fromEntries(counts);
  },

  async export_sales({ status }: { status: string }) {
    const sales = (await readRecords<Sale>("sales.jsonl")).filter((sale) => sale.status === status);
    const [file, content] = ["exports/sales.jsonl", asLines(sales)];
    await write(file, content);
    return { file, rows: sales.length, bytes: Buffer.byteLength(content) };
  },

  async load_table({ file, table }: { file: string; table: string }) {
    await write(`warehouse/${table}.jsonl`, await read(file));
    return { table, rows: (await readRecords(`warehouse/${table}.jsonl`)).length };
  },

  async publish_revenue({ table }: { table: string }) {
    const sales = await readRecords<Sale>(`warehouse/${table}.jsonl`);
    const revenue = sales.reduce((sum, { total }) => sum + total, 0);
    await write("revenue.md", `Revenue: ${revenue} EUR from ${sales.length} sales\n`);
    return { file: "revenue.md", revenue };
  },
};
