import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { appendRecord, readRecords } from "./files";
import { type Reply, serve } from "./http";
import { readOrder } from "./orders";

interface Payment {
  order_id: number;
  amount: number;
  currency: string;
}

/** The shop's payment provider. One card network is down, and another pays but answers too late. */
export function startPayments(): Promise<string> {
  return serve<Payment>({
    "/card-refunds": async (payment, key) => {
      const { card_network } = await readOrder(payment.order_id);
      if (card_network === "northpay") return [503, { error: "The card gateway cannot reach NorthPay" }];
      return book("card", payment, key, card_network === "slowcard" ? 5000 : 0);
    },
    "/wire-transfers": (payment, key) => book("wire", payment, key),
    "/reversals": (payment, key) => book("reversal", payment, key),
  });
}

/** Books a payment once for each key. A repeat gets the first receipt, at once. */
async function book(method: string, payment: Payment, key: string, delayMs = 0): Promise<Reply> {
  const booked = await readRecords<{ key: string; receipt: object }>("payments.jsonl");
  const earlier = booked.find((entry) => entry.key === key);
  if (earlier) return [200, earlier.receipt];
  const receipt = { ...payment, method, reference: `${method}-${randomUUID().slice(0, 8)}` };
  await appendRecord("payments.jsonl", { key, receipt });
  await sleep(delayMs);
  return [201, receipt];
}
