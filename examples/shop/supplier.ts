import { randomUUID } from "node:crypto";
import { appendRecord } from "./files";
import { serve } from "./http";

export type Quote = { sku: string; unit_price: number } | { sku: string; replaced_by: string };

const PRICES = new Map([
  ["FLASK-1L", 9.5],
  ["STOVE-2", 21],
  ["TENT-2P", 148],
  ["SOCKS-M", 4.2],
]);
const REPLACEMENTS = new Map([["STOVE-1", "STOVE-2"]]);

/** The shop's supplier. Its price list takes a first request to wake up, and one article is discontinued. */
export function startSupplier(): Promise<string> {
  let awake = false;
  return serve<{ sku: string; quantity: number }>({
    "/quotes": ({ sku }) => {
      if (!awake) {
        awake = true;
        return [503, { error: "The price list is still loading" }];
      }
      if (REPLACEMENTS.has(sku)) return [200, { sku, replaced_by: REPLACEMENTS.get(sku) }];
      return PRICES.has(sku) ? [200, { sku, unit_price: PRICES.get(sku) }] : [404, { error: `No article ${sku}` }];
    },
    "/orders": async ({ sku, quantity }) => {
      const price = PRICES.get(sku);
      if (price === undefined) return [404, { error: `No article ${sku}` }];
      const order = { reference: `po-${randomUUID().slice(0, 8)}`, sku, quantity, total: price * quantity };
      await appendRecord("purchase-orders.jsonl", order);
      return [201, order];
    },
  });
}
