import { createHmac, randomBytes } from "node:crypto";
import { stringifyJson } from "../../../core/json";
import type { Message } from "../../../core/notification/message";
import type { Outcome, Sending } from "./outcome";
import { postJson } from "./post-json";

const PREFIX = "whsec_";

export function newSigningSecret(): string {
  return PREFIX + randomBytes(32).toString("base64");
}

/** Signed as Standard Webhooks has it. */
export function sendWebhook(url: string, secret: string, message: Message, sending: Sending): Promise<Outcome> {
  const { type, about, ...words } = message;
  const now = new Date();
  const body = stringifyJson({ type, timestamp: now.toISOString(), data: { ...words, ...about } });
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const signature = createHmac("sha256", Buffer.from(secret.slice(PREFIX.length), "base64"))
    .update(`${sending.id}.${timestamp}.${body}`)
    .digest("base64");
  const headers = { "webhook-id": sending.id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
  return postJson(url, body, headers, sending);
}
