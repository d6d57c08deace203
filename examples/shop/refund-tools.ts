import { type Tool, ToolError, type ToolFunctions } from "signalbox/sdk";
import { appendRecord, write } from "./files";
import { post } from "./http";
import { readOrder } from "./orders";
import { objectOf } from "./schema";

const orderId = { type: "integer" };
const text = { type: "string" };
const money = { order_id: orderId, amount: { type: "number", exclusiveMinimum: 0 }, currency: text };
const returned = objectOf({ order_id: orderId, item: text });

export const refundTools: Tool[] = [
  { name: "get_order", description: "Look an order up", effect: "read", input_schema: objectOf({ id: orderId }) },
  {
    name: "restock_item",
    description: "Put a returned item back into stock",
    input_schema: returned,
    compensate_with: "unstock_item",
  },
  { name: "unstock_item", description: "Take a restocked item out of stock again", input_schema: returned },
  {
    name: "card_refund",
    description: "Pay money back to the card that was charged",
    effect: "financial",
    input_schema: objectOf(money),
    compensate_with: "reverse_payment",
  },
  {
    name: "wire_transfer",
    description: "Pay money back to the customer's bank account",
    effect: "financial",
    input_schema: objectOf(money),
    compensate_with: "reverse_payment",
  },
  {
    name: "reverse_payment",
    description: "Take back a refund or a transfer",
    effect: "financial",
    input_schema: objectOf(money),
  },
  {
    name: "record_refund",
    description: "Enter a refund in the books",
    input_schema: objectOf({ ...money, reference: text }),
  },
  {
    name: "send_email",
    description: "Tell a customer that their refund is on its way",
    input_schema: objectOf({ ...money, address: text, reference: text }),
  },
];

interface Email {
  address: string;
  order_id: number;
  amount: number;
  currency: string;
  reference: string;
}

export function refundFunctions(paymentsUrl: string): ToolFunctions {
  return {
    get_order: ({ id }: { id: number }) => readOrder(id),
    restock_item: (item: object) => enter("stock-movements.jsonl", { ...item, change: 1 }),
    unstock_item: (item: object) => enter("stock-movements.jsonl", { ...item, change: -1 }),
    card_refund: (payment: object, context) => post(`${paymentsUrl}/card-refunds`, payment, context),
    wire_transfer: (payment: object, context) => post(`${paymentsUrl}/wire-transfers`, payment, context),
    reverse_payment: (payment: object, context) => post(`${paymentsUrl}/reversals`, payment, context),
    record_refund: (refund: object) => enter("books.jsonl", refund),

    async send_email({ address, order_id, amount, currency, reference }: Email, { effect }) {
      if (!/^[\w.+-]+@[\w-]+(\.[\w-]+)+$/.test(address)) {
        throw new ToolError(`"${address}" is not an email address`, { kind: "invalid", code: "bad_address" });
      }
      const file = `outbox/refund-${order_id}.eml`;
      const body = `We have paid you back ${amount.toFixed(2)} ${currency}. The reference is ${reference}.`;
      await write(file, `To: ${address}\r\nSubject: Your refund for order ${order_id}\r\n\r\n${body}\r\n`);
      effect(`Put an email to ${address} into the outbox`);
      return { file };
    },
  };
}

async function enter(file: string, record: object): Promise<object> {
  await appendRecord(file, record);
  return record;
}
