// A tool-calling loop: it restocks the shop, with no plan in advance. There is no model here. Plain rules pick each call
// from the results so far; an agent with a model would hand it `outcome.text` and make the call that it asks for next.
//
// It asks a person about a discontinued article, and has a large order approved. Edit that order's quantity, reject it,
// or give guidance such as "no more SOCKS-M", and see restocking.md.
import { type Call, type CallOutcome, type OpenRun, Signalbox } from "signalbox/sdk";
import { runAgent } from "./shop/agent-process";
import { externalId, folder, withLedger } from "./shop/files";
import { inventoryFunctions, inventoryTools, seedStock, type StockLine } from "./shop/inventory-tools";
import { type Quote, startSupplier } from "./shop/supplier";

const APPROVAL_LIMIT = 500;

async function restock(run: OpenRun): Promise<void> {
  const report: string[] = [];
  const guidance: string[] = [];

  // Call ids come from what the call is for, so that a restarted agent gets recorded results and orders nothing twice.
  async function call(request: Call): Promise<CallOutcome> {
    const outcome = await run.call(request, { onWait: () => console.log(`Restocking: ${request.call_id} waits`) });
    guidance.push(...outcome.guidance.map(({ text }) => text));
    // Signalbox ends these repeats: it calls a person when the same call has failed three times.
    return outcome.status === "failed" && outcome.error.retryable ? call(request) : outcome;
  }

  async function order(sku: string, quantity: number): Promise<string> {
    const quoted = await call({ call_id: `quote-${sku}`, tool: "get_quote", args: { sku } });
    if (quoted.status !== "succeeded") return `${sku}: no price. ${quoted.text}`;
    const objection = guidance.find((text) => text.includes(sku) && /\b(no more|skip|stop|don't|do not)\b/i.test(text));
    if (objection) return `${sku}: left out, as told: ${objection}`;

    const quote = quoted.output as Quote;
    if ("replaced_by" in quote) {
      const reply = await run.ask({
        question_id: `replace-${sku}`,
        question: `${sku} is discontinued. Shall I order ${quantity} of its successor, ${quote.replaced_by}?`,
        answer_schema: { type: "boolean" },
      });
      if (reply.status === "answered" && reply.answer === true) return order(quote.replaced_by, quantity);
      return `${sku}: discontinued, and not replaced. ${reply.text}`;
    }

    const placed = await call({
      call_id: `order-${sku}`,
      title: `Order ${sku} at ${quote.unit_price} EUR each`,
      tool: "place_order",
      args: { sku, quantity },
      requires_approval: quantity * quote.unit_price > APPROVAL_LIMIT,
    });
    if (placed.status !== "succeeded") return `${sku}: not ordered. ${placed.text}`;
    const ordered = (placed.output as { quantity: number }).quantity;
    return `${sku}: ordered ${ordered}${placed.edited ? `, as a person changed it from ${quantity}` : ""}.`;
  }

  const stock = await call({ call_id: "stock", tool: "read_stock" });
  if (stock.status !== "succeeded") report.push(`No stock list. ${stock.text}`);
  for (const { sku, on_hand, target } of stock.status === "succeeded" ? (stock.output as StockLine[]) : []) {
    if (on_hand >= target) continue;
    await run.addContext([{ role: "assistant", content: `${sku} is down to ${on_hand} of ${target}. Reordering.` }]);
    report.push(await order(sku, target - on_hand));
  }
  await call({ call_id: "report", tool: "write_report", args: { lines: report } });
  await run.finish(report);
}

await runAgent(async (signal) => {
  await seedStock();
  const run = await new Signalbox().openRun(
    {
      goal: "Reorder every article that is below its target stock",
      external_id: externalId("restocking"),
      labels: { team: "purchasing" },
      tools: inventoryTools,
    },
    withLedger("restocking", inventoryFunctions(await startSupplier())),
    { signal },
  );
  console.log(`Restocking: run ${run.id}, files in ${folder}`);
  if ((await run.read()).status !== "succeeded") await restock(run);
  console.log("Restocking: finished. See restocking.md");
});
