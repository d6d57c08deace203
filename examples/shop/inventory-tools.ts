import type { Tool, ToolFunctions } from "signalbox/sdk";
import { read, write, writeIfAbsent } from "./files";
import { post } from "./http";
import { objectOf } from "./schema";

export type StockLine = { sku: string; on_hand: number; target: number };

const SAMPLE_STOCK: StockLine[] = [
  { sku: "FLASK-1L", on_hand: 6, target: 30 },
  { sku: "TORCH-300", on_hand: 41, target: 40 },
  { sku: "STOVE-1", on_hand: 2, target: 12 },
  { sku: "TENT-2P", on_hand: 1, target: 15 },
  { sku: "SOCKS-M", on_hand: 10, target: 60 },
];

const sku = { type: "string" };

export const inventoryTools: Tool[] = [
  { name: "read_stock", description: "List what is in stock, and what should be", effect: "read" },
  { name: "get_quote", description: "Ask the supplier for a price", effect: "read", input_schema: objectOf({ sku }) },
  {
    name: "place_order",
    description: "Order an article from the supplier",
    effect: "financial",
    input_schema: objectOf({ sku, quantity: { type: "integer", minimum: 1 } }),
  },
  {
    name: "write_report",
    description: "Write the restocking report",
    idempotent: true,
    input_schema: objectOf({ lines: { type: "array", items: { type: "string" } } }),
  },
];

export function seedStock(): Promise<void> {
  return writeIfAbsent("stock.json", JSON.stringify(SAMPLE_STOCK, null, 2));
}

export function inventoryFunctions(supplierUrl: string): ToolFunctions {
  return {
    read_stock: async () => JSON.parse(await read("stock.json")) as StockLine[],
    get_quote: (article: object, context) => post(`${supplierUrl}/quotes`, article, context),
    place_order: (order: object, context) => post(`${supplierUrl}/orders`, order, context),
    async write_report({ lines }: { lines: string[] }) {
      await write("restocking.md", `# Restocking\n\n${lines.map((line) => `- ${line}\n`).join("")}`);
      return { file: "restocking.md" };
    },
  };
}
