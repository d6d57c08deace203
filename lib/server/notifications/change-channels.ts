import { randomUUID } from "node:crypto";
import type { z } from "zod";
import type { addChannelBody, changeChannelBody, ChannelView, SavedChannel } from "../../contract/notifications";
import { SYSTEM, type Actor } from "../../core/actor";
import { sameJson } from "../../core/json";
import { DEFAULT_QUEUE } from "../../core/policy/routing";
import { invalid, type Fault } from "../../core/refusal";
import { currentPolicy } from "../access/policy";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Tx } from "../database/database";
import type { Channel } from "../database/generated/client";
import type { Settings } from "../settings";
import { completeDestination, invalidDestination, openDestination, sealDestination } from "./destination";
import { channelViewer, findChannel } from "./read-channels";
import { newSigningSecret } from "./send/webhook";

export interface Admin {
  actor: Actor;
  settings: Settings;
  /** Where the admin reached Signalbox. Links lead there, unless a public URL is set. */
  origin: string;
}

type Change = z.infer<typeof changeChannelBody>;

export async function addChannel(
  tx: Tx,
  { actor, settings, origin }: Admin,
  wanted: z.infer<typeof addChannelBody>,
): Promise<SavedChannel> {
  await lockSystemStream(tx);
  await checkSubscription(tx, wanted, null);
  const { name, queues, min_urgency: minUrgency, enabled } = wanted;
  const destination = completeDestination(settings, wanted.destination, null);
  const stored = { kind: destination.kind, ...(await sealDestination(settings, destination)) };
  const channel = await tx.prisma.channel.create({
    data: { id: randomUUID(), name, queues, minUrgency, enabled, origin, createdAt: new Date(), ...stored },
  });
  await setCheckpointInterval(tx, channel, wanted.checkpoint_interval_s);
  await record(tx, actor, "channel.added", channel);
  return {
    channel: (await channelViewer(tx, actor))(channel),
    signing_secret: destination.kind === "webhook" ? destination.signingSecret : null,
  };
}

export async function changeChannel(
  tx: Tx,
  { actor, settings, origin }: Admin,
  id: string,
  wanted: Change,
): Promise<SavedChannel> {
  await lockSystemStream(tx);
  const before = await findChannel(tx, id);
  await checkSubscription(tx, wanted, before);
  if (wanted.destination && wanted.destination.kind !== before.kind) {
    throw invalidDestination("kind", "kind_fixed", `This channel's kind is ${before.kind}. Add a new one instead.`);
  }
  const stored = await openDestination(settings, before);
  let destination = wanted.destination ? completeDestination(settings, wanted.destination, stored) : stored;
  if (wanted.rotate_secret) {
    if (destination?.kind !== "webhook") {
      const message = "Only a webhook has a signing secret, and its address must be readable or entered again.";
      throw invalid("invalid_channel", [{ code: "no_signing_secret", path: "/rotate_secret", message }]);
    }
    destination = { ...destination, signingSecret: newSigningSecret() };
  }

  const { name = before.name, queues = before.queues, enabled = before.enabled } = wanted;
  const data = {
    ...{ name, queues, enabled, origin, minUrgency: wanted.min_urgency ?? before.minUrgency },
    ...(destination && !sameJson(destination, stored) && (await sealDestination(settings, destination))),
  };
  const channel = await tx.prisma.channel.update({ where: { id }, data });
  const intervalChanged = await setCheckpointInterval(tx, channel, wanted.checkpoint_interval_s);
  if (intervalChanged || !sameJson(channel, before)) await record(tx, actor, "channel.changed", channel);
  const [old, current] = [stored, destination].map((each) => (each?.kind === "webhook" ? each.signingSecret : null));
  return { channel: (await channelViewer(tx, actor))(channel), signing_secret: (current !== old && current) || null };
}

/** Its deliveries go with it. */
export async function removeChannel(tx: Tx, actor: Actor, id: string): Promise<ChannelView> {
  await lockSystemStream(tx);
  const channel = await findChannel(tx, id);
  const view = (await channelViewer(tx, actor))(channel);
  await tx.prisma.channel.delete({ where: { id } });
  await record(tx, actor, "channel.removed", channel);
  return view;
}

/** For a receiver that answered 410. A destination that an admin has replaced since is left on. */
export async function turnOffChannel(tx: Tx, channel: Channel): Promise<void> {
  await lockSystemStream(tx);
  const where = { id: channel.id, sealed: channel.sealed, enabled: true };
  const { count } = await tx.prisma.channel.updateMany({ where, data: { enabled: false } });
  if (count > 0) await record(tx, SYSTEM, "channel.changed", channel);
}

/** Returns whether it changed. */
async function setCheckpointInterval(tx: Tx, { id, kind }: Channel, seconds: number | undefined): Promise<boolean> {
  if (seconds === undefined) return false;
  if (seconds > 0 && kind !== "webhook") {
    const message = "Only a webhook can be sent checkpoints.";
    throw invalid("invalid_channel", [{ code: "webhook_only", path: "/checkpoint_interval_s", message }]);
  }
  const changed = await tx.query(
    "UPDATE channel SET checkpoint_interval_s = $2::int WHERE id = $1 AND checkpoint_interval_s <> $2::int RETURNING id",
    [id, seconds],
  );
  return changed.length > 0;
}

function record(tx: Tx, actor: Actor, type: string, { id, kind, name }: Channel): Promise<void> {
  return recordSystemEvent(tx, { actor, type, data: { channel_id: id, kind }, content: { name } });
}

/** A queue that the channel has already may stay, although the policy has dropped it. */
async function checkSubscription(tx: Tx, { name, queues = [] }: Change, before: Channel | null): Promise<void> {
  const known = [DEFAULT_QUEUE, ...(await currentPolicy(tx)).queues.map((queue) => queue.name)];
  const faults = queues.flatMap((queue, index): Fault[] => {
    if (known.includes(queue) || before?.queues.includes(queue)) return [];
    const message = `There is no queue "${queue}". The queues are: ${known.join(", ")}.`;
    return [{ code: "unknown_queue", path: `/queues/${index}`, message }];
  });
  if (name !== undefined && name !== before?.name && (await tx.prisma.channel.findFirst({ where: { name } }))) {
    faults.push({ code: "name_taken", path: "/name", message: "Another channel has this name." });
  }
  if (faults.length > 0) throw invalid("invalid_channel", faults);
}
