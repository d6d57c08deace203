// An agent that follows a plan: it refunds a returned order. Usage: refund-agent [ORDER]
//
//   1042  The card gateway is down, so the refund spends its retries. Say "use wire_transfer instead". (The default.)
//   1043  The refund is large, and waits for a reviewer's approval.
//   1044  The gateway pays, but answers too late: the outcome is unknown. A retry is safe, as the gateway honours keys.
//   1045  The customer's address has a typo. Say "set address to customer-1045@example.com in email".
//   1046  Nothing goes wrong.
import { type Plan, Signalbox } from "signalbox/sdk";
import { runAgent } from "./shop/agent-process";
import { externalId, folder, withLedger } from "./shop/files";
import { type Order, readOrder, seedOrder } from "./shop/orders";
import { startPayments } from "./shop/payments";
import { refundFunctions, refundTools } from "./shop/refund-tools";

const APPROVAL_LIMIT = 500;

function planRefund({ id, total }: Order): Plan {
  const from = (step: string, path: string): object => ({ $from: step, path });
  const paid = {
    order_id: id,
    amount: from("refund", "/amount"),
    currency: from("refund", "/currency"),
    reference: from("refund", "/reference"),
  };
  return {
    goal: `Refund order ${id} and tell the customer`,
    external_id: externalId(`refund-${id}`),
    risk_level: "medium",
    constraints: ["Never refund more than was paid"],
    labels: { team: "support" },
    tools: refundTools,
    steps: [
      { id: "order", title: "Look the order up", tool: "get_order", args: { id } },
      {
        id: "restock",
        title: "Put the item back into stock",
        tool: "restock_item",
        args: { order_id: id, item: from("order", "/item") },
      },
      {
        id: "refund",
        title: "Pay the customer back",
        tool: "card_refund",
        args: { order_id: id, amount: from("order", "/total"), currency: from("order", "/currency") },
        depends_on: ["restock"],
        requires_approval: total > APPROVAL_LIMIT,
        backoff_ms: 400,
      },
      { id: "record", title: "Enter it in the books", tool: "record_refund", args: paid },
      {
        id: "email",
        title: "Tell the customer",
        tool: "send_email",
        args: { ...paid, address: from("order", "/email") },
        depends_on: ["record"],
      },
    ],
  };
}

await runAgent(async (signal) => {
  const orderId = Number(process.argv[2] ?? 1042);
  await seedOrder(orderId);
  const plan = planRefund(await readOrder(orderId));
  const functions = withLedger(`refund-${orderId}`, refundFunctions(await startPayments()));

  const run = await new Signalbox().planRun(plan, functions, { signal });
  console.log(`Order ${orderId}: run ${run.id}, files in ${folder}`);
  const { outputs } = await run.execute({ onGuidance: ({ text }) => console.log(`Order ${orderId}: ${text}`) });
  console.log(`Order ${orderId}: finished. Payment: ${JSON.stringify(outputs.refund ?? "none")}`);
});
