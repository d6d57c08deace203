import fc from "fast-check";
import { expect, test } from "vitest";
import { planDeliveries, type Arrival, type Subscription, type Told } from "./plan-deliveries";

const everything: Subscription = { id: "all", queues: [], minUrgency: "LOW" };
const arrival = (id: string, more: Partial<Arrival> = {}): Arrival => ({
  ...{ id, trigger: "opened", queue: "default", urgency: "MEDIUM", from: 10, until: Infinity },
  ...more,
});
const told = (more: Partial<Told> = {}): Told => ({ ...arrival(""), deliveryId: "old", channelId: "all", ...more });
const news = (arrivals: Arrival[], history: Told[] = [], channels = [everything]) =>
  planDeliveries(arrivals, history, channels, () => crypto.randomUUID()).deliveries.map(
    ({ channelId, trigger, queue, urgency, arrivalIds }) => `${channelId} ${trigger} ${queue} ${urgency} ${arrivalIds}`,
  );

test("what comes together is one message for each queue, at its highest urgency", () => {
  const arrivals = [arrival("a"), arrival("b", { urgency: "HIGH" }), arrival("c"), arrival("d", { queue: "pay" })];
  expect(news(arrivals)).toEqual(["all opened default HIGH a,b,c", "all opened pay MEDIUM d"]);
});

test("a higher urgency is news to all: as a rise to those who knew, and as the incident to those who did not", () => {
  const pager: Subscription = { id: "pager", queues: ["default"], minUrgency: "HIGH" };
  const elsewhere: Subscription = { id: "elsewhere", queues: ["pay"], minUrgency: "LOW" };
  const channels = [everything, pager, elsewhere];
  expect(news([arrival("a", { urgency: "LOW" }), arrival("b", { trigger: "raised" })], [told()], channels)).toEqual([]);
  expect(news([arrival("a", { trigger: "raised", urgency: "HIGH" })], [told()], channels)).toEqual([
    "all raised default HIGH a",
    "pager opened default HIGH a",
  ]);
});

test("a deadline is news once, whether it leaves items waiting or closes them", () => {
  const overdue = arrival("a", { trigger: "overdue" });
  expect(news([overdue], [told()])).toEqual(["all overdue default MEDIUM a"]);
  expect(news([overdue, arrival("b")], [told({ trigger: "overdue" })])).toEqual([]);
  const expired = arrival("a", { trigger: "expired", from: 10, until: 30 });
  expect(news([expired], [told()])).toEqual(["all expired default MEDIUM a"]);
  expect(news([expired], [told({ trigger: "expired", until: 20 })])).toEqual([]);
  expect(news([expired], [told({ trigger: "expired", until: 5 })])).toHaveLength(1);
});

test("a message is due exactly when the incident was empty at some moment since the last one", () => {
  const span = fc.tuple(fc.nat(30), fc.nat(10));
  fc.assert(
    fc.property(fc.nat(10), fc.array(span, { maxLength: 8 }), (toldUntil, spans) => {
      const ended = spans.map(([from, length]) => arrival("ended", { from, until: from + length }));
      const arrivals = [...ended.sort((a, b) => a.from - b.from), arrival("last", { from: 30 })];
      const waitsAt = (at: number) => at <= toldUntil || ended.some(({ from, until }) => from <= at && at <= until);
      const cleared = Array.from({ length: 30 }, (_, at) => at + 0.5).some((at) => !waitsAt(at));
      expect(news(arrivals, [told({ until: toldUntil })])).toEqual(cleared ? ["all opened default MEDIUM last"] : []);
    }),
    {
      seed: 1,
      numRuns: 300,
      examples: [
        [
          10,
          [
            [10, 10],
            [20, 10],
          ],
        ],
      ],
    },
  );
});
