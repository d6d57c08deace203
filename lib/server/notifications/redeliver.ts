import type { DeliveryView } from "../../contract/notifications";
import { Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Tx } from "../database/database";
import type { Context } from "../http/route";
import { DELIVER, type DeliverJob } from "./queues";
import { findChannel } from "./read-channels";
import { readDelivery } from "./read-deliveries";

/** Gives a dead delivery its tries again, to the channel's destination as it is now. */
export async function redeliver(tx: Tx, { actor, jobs }: Context, id: string): Promise<DeliveryView> {
  await lockSystemStream(tx);
  const { status, channel } = await readDelivery(tx, actor, id);
  if (status !== "dead") {
    throw new Refusal(
      "conflict",
      "delivery_not_dead",
      `Only a dead delivery can be redelivered. This one is ${status}.`,
    );
  }
  if (!(await findChannel(tx, channel.id)).enabled) {
    throw new Refusal("conflict", "channel_off", "Its channel is turned off. An admin can turn it on again.");
  }
  await tx.prisma.delivery.update({
    where: { id },
    data: { status: "pending", attempts: 0, problem: null, detail: null, nextAttemptAt: new Date(), endedAt: null },
  });
  await jobs.send(tx, DELIVER, { id, attempts: 0 } satisfies DeliverJob);
  const data = { delivery_id: id, channel_id: channel.id };
  await recordSystemEvent(tx, { actor, type: "delivery.redelivered", data });
  return readDelivery(tx, actor, id);
}
