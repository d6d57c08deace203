import { atLeast } from "../escalation/urgency";
import type { Notice, Trigger } from "./notice";

type Level = Pick<Notice, "trigger" | "queue" | "urgency">;

export interface Subscription {
  id: string;
  /** Empty for every queue. */
  queues: readonly string[];
  minUrgency: Notice["urgency"];
}

export interface Arrival extends Level {
  id: string;
  /** From when its item belongs to the incident at this level, in milliseconds. */
  from: number;
  /** Until when: Infinity while the item waits there. */
  until: number;
}

/** A delivery, and the last moment at which some item that it speaks for was at this level. */
export interface Told extends Level {
  deliveryId: string;
  channelId: string;
  until: number;
}

export interface PlannedDelivery extends Level {
  id: string;
  channelId: string;
  arrivalIds: string[];
}

export interface DeliveryPlan {
  deliveries: PlannedDelivery[];
  /** For each arrival, the deliveries that speak for it: at most one for each channel. */
  spokenFor: Map<string, string[]>;
}

/**
 * Decides which messages one incident's arrivals call for. An arrival joins an earlier message if an item of that
 * message was still waiting when it came, and then passes the message on to those that come while it waits itself.
 * So the chain breaks, and a new message is due, exactly when the incident was cleared in between.
 */
export function planDeliveries(
  arrivals: readonly Arrival[],
  history: readonly Told[],
  channels: readonly Subscription[],
  newId: () => string,
): DeliveryPlan {
  const told = history.map((each) => ({ ...each }));
  const deliveries: PlannedDelivery[] = [];
  const spokenFor = new Map(arrivals.map(({ id }) => [id, [] as string[]]));

  for (const arrival of arrivals) {
    const { trigger, queue, urgency, until } = arrival;
    const expired = trigger === "expired";
    for (const { id: channelId } of channels.filter((channel) => subscribes(channel, arrival))) {
      const alike = (other: Told | PlannedDelivery): boolean =>
        other.channelId === channelId && other.queue === queue && (other.trigger === "expired") === expired;
      const current = told.filter((earlier) => alike(earlier) && earlier.until >= arrival.from);
      let deliveryId = current.find((earlier) => says(earlier, arrival))?.deliveryId;
      let planned = deliveries.find(deliveryId ? ({ id }) => id === deliveryId : alike);
      if (!deliveryId) {
        if (until !== Infinity && !expired) continue;
        if (!planned) {
          const news = newsOf(trigger, current.length > 0);
          deliveries.push((planned = { id: newId(), channelId, trigger: news, queue, urgency, arrivalIds: [] }));
        }
        if (trigger === "overdue") planned.trigger = trigger;
        planned.urgency = atLeast(planned.urgency, urgency);
        deliveryId = planned.id;
      }
      planned?.arrivalIds.push(arrival.id);
      spokenFor.get(arrival.id)?.push(deliveryId);
      const same = current.find(
        (it) => it.deliveryId === deliveryId && it.trigger === trigger && it.urgency === urgency,
      );
      if (same) same.until = Math.max(same.until, until);
      else told.push({ deliveryId, channelId, trigger, queue, urgency, until });
    }
  }
  return { deliveries, spokenFor };
}

function subscribes({ queues, minUrgency }: Subscription, { queue, urgency }: Level): boolean {
  return (queues.length === 0 || queues.includes(queue)) && atLeast(urgency, minUrgency) === urgency;
}

function says(earlier: Level, { trigger, urgency }: Level): boolean {
  if (trigger === "expired") return true;
  const asUrgent = atLeast(earlier.urgency, urgency) === earlier.urgency;
  return asUrgent && (trigger !== "overdue" || earlier.trigger === "overdue");
}

/** To a channel that knows the incident in this queue, only its urgency can be new. To another, all of it is. */
function newsOf(trigger: Trigger, known: boolean): Trigger {
  if (trigger === "overdue" || trigger === "expired") return trigger;
  if (known) return "raised";
  return trigger === "raised" ? "opened" : trigger;
}
