// Many runs at once: it ships the day's orders, one run each. They fail for a few shared causes, which Signalbox folds
// into incidents. Once a batch has gone, a few later orders meet the same trouble, and the decision is their precedent.
//
//   The north depot's printer is offline.   Retry them: it is back by then.
//   A parcel is too heavy for the post.     Say "use book_freight instead", and use that patch for all.
//   The customer's phone is a landline.     Skip the text.
//   The insured value is high.              Under the demo's policy that needs approval. Give a standing approval.
import { type Plan, type PlannedRun, RunAbortedError, Signalbox } from "signalbox/sdk";
import { onceReachable, runAgent } from "./shop/agent-process";
import { type Parcel, startCarriers } from "./shop/carriers";
import { externalId, folder, withLedger } from "./shop/files";
import { shippingFunctions, shippingTools } from "./shop/shipping-tools";

const INSURED_FROM = 100;
const LATER_ORDERS = 2;

const BATCHES: { size: number; trouble: (index: number) => Partial<Parcel> }[] = [
  { size: 10, trouble: () => ({ depot: "north" }) },
  { size: 6, trouble: (index) => ({ kg: 32 + 3 * index }) },
  { size: 4, trouble: (index) => ({ phone: `+44207946000${index}` }) },
  { size: 3, trouble: (index) => ({ value: 480 - 40 * index }) },
];

function planShipping({ order_id, kg, depot, phone, value }: Parcel): Plan {
  const insure = {
    id: "insure",
    title: "Insure the parcel",
    tool: "buy_insurance",
    args: { order_id, value, currency: "EUR" },
    depends_on: ["book"],
  };
  return {
    goal: `Ship order ${order_id}`,
    external_id: externalId(`shipping-${order_id}`),
    labels: { team: "logistics" },
    tools: shippingTools,
    steps: [
      {
        id: "book",
        title: "Book the carrier",
        tool: "book_parcel",
        args: { order_id, kg, depot },
        max_attempts: 2,
        backoff_ms: 100,
      },
      ...(value >= INSURED_FROM ? [insure] : []),
      {
        id: "text",
        title: "Text the customer",
        tool: "send_text",
        args: { order_id, phone, reference: { $from: "book", path: "/reference" } },
      },
    ],
  };
}

await runAgent(async (signal) => {
  const signalbox = new Signalbox();
  const functions = withLedger("shipping", shippingFunctions(await startCarriers()));
  // Orders come in one after the other, and then run side by side.
  let previous: Promise<unknown> = Promise.resolve();
  async function ship(parcel: Parcel): Promise<void> {
    const submit = (): Promise<PlannedRun> => signalbox.planRun(planShipping(parcel), functions, { signal });
    const submitted = previous.then(() => onceReachable(submit));
    previous = submitted;
    const run = await submitted;
    // An order that a person aborts must not keep the others back.
    await run.execute().catch((error: unknown) => {
      if (!(error instanceof RunAbortedError)) throw error;
    });
  }

  console.log(`Shipping: files in ${folder}`);
  await Promise.all(
    BATCHES.map(async ({ size, trouble }, batch) => {
      const parcels = Array.from({ length: size + LATER_ORDERS }, (_, index) => {
        const order_id = 2101 + 100 * batch + index;
        const phone = `+447700900${order_id % 1000}`;
        return { order_id, kg: 2 + (index % 5), depot: "south", phone, value: 35, ...trouble(index) };
      });
      await Promise.all(parcels.slice(0, size).map(ship));
      await Promise.all(parcels.slice(size).map(ship));
    }),
  );
  console.log("Shipping: finished. See bookings.jsonl");
});
