import { randomUUID } from "node:crypto";
import type { ChannelTest } from "../../contract/notifications";
import { testMessage } from "../../core/notification/message";
import type { Context } from "../http/route";
import { findChannel } from "./read-channels";
import { sendMessage } from "./send/send-message";

/** Sends one message now, also on a channel that is off. It is no delivery, and is not tried again. */
export async function testChannel({ database, settings, actor, signal }: Context, id: string): Promise<ChannelTest> {
  const channel = await findChannel(database, id);
  const message = testMessage(channel.name, actor.name, settings.publicUrl ?? channel.origin);
  const started = performance.now();
  const { ok, problem, detail } = await sendMessage(settings, channel, { id: randomUUID(), message }, signal);
  return { ok, problem, detail, duration_ms: Math.round(performance.now() - started) };
}
