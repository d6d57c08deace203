import { z } from "zod";
import { reasonSchema, urgencySchema } from "../core/escalation/escalation";
import { name, time, withoutNulls } from "../core/fields";
import { itemKindSchema, triggerSchema } from "../core/notification/notice";
import { queueName } from "../core/policy/routing";
import { anyOf, pageQuery } from "./common";

export const channelKindSchema = z.enum(["webhook", "slack", "email"]);
export type ChannelKind = z.infer<typeof channelKindSchema>;

const url = z
  .url({ protocol: /^https?$/, error: "Expected an http:// or https:// address" })
  .max(2000)
  .meta({ description: "A secret: only its origin is ever shown again" });
const mailbox = z.email({ pattern: z.regexes.html5Email, error: "Expected an email address" }).max(320);

const smtp = {
  host: z.union([z.hostname(), z.ipv6()], { error: "Expected a host name or an IP address" }),
  port: z.int().min(1).max(65_535),
  security: z
    .enum(["starttls", "tls", "none"])
    .meta({ description: "`starttls` is required, not tried: without it nothing is sent" }),
  username: name.optional(),
  from: mailbox,
  to: z.array(mailbox).min(1, "List at least one address").max(50),
};

const destinationSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("webhook"), url }),
  z.strictObject({ kind: z.literal("slack"), url }),
  z.strictObject({
    kind: z.literal("email"),
    ...smtp,
    port: smtp.port.default(587),
    security: smtp.security.default("starttls"),
    password: z
      .string()
      .min(1)
      .max(2000)
      .optional()
      .meta({ description: "Left out, the stored one is kept, as long as the server and the username stay the same" }),
  }),
]);
export type Destination = z.infer<typeof destinationSchema>;

const shownDestinationSchema = z.union([z.object({ origin: z.string() }), z.object(smtp)]);
export type ShownDestination = z.infer<typeof shownDestinationSchema>;

const subscription = {
  name: name.max(80).refine((text) => text.trim() !== "", "Must not be blank"),
  queues: z.array(queueName).max(101).meta({ description: "Empty for every queue" }),
  min_urgency: urgencySchema,
  enabled: z.boolean(),
  checkpoint_interval_s: z
    .int()
    .min(0)
    .max(604_800)
    .refine((seconds) => seconds === 0 || seconds >= 60, "Expected 0 for none, or at least 60")
    .meta({ description: "For a webhook: how often it gets a checkpoint of the audit log. 0 for never, or from 60" }),
};
const destination = z.preprocess((value) => withoutNulls(value), destinationSchema);

export const addChannelBody = z.preprocess(
  (body) => withoutNulls(body),
  z.strictObject({
    name: subscription.name,
    queues: subscription.queues.default([]),
    min_urgency: subscription.min_urgency.default("LOW"),
    enabled: subscription.enabled.default(true),
    checkpoint_interval_s: subscription.checkpoint_interval_s.default(0),
    destination,
  }),
);

/** What is left out stays as it is. */
export const changeChannelBody = z.preprocess(
  (body) => withoutNulls(body),
  z
    .strictObject({
      ...subscription,
      destination,
      rotate_secret: z.boolean().meta({ description: "For a webhook: replace its signing secret, at once" }),
    })
    .partial(),
);

export const deliveryStatusSchema = z.enum(["pending", "delivered", "dead", "skipped"]);
export type DeliveryStatus = z.infer<typeof deliveryStatusSchema>;

export const channelSchema = z.object({
  id: z.string(),
  kind: channelKindSchema,
  ...subscription,
  destination: shownDestinationSchema.nullable().meta({ description: "For admins only, and without its secrets" }),
  created_at: time,
  last_delivered_at: time.nullable(),
  dead: z.int().meta({ description: "How many of its deliveries are dead" }),
});
export type ChannelView = z.infer<typeof channelSchema>;

export const savedChannelSchema = z.object({
  channel: channelSchema,
  signing_secret: z.string().nullable().meta({ description: "A webhook's, when it is new. It is not shown again" }),
});
export type SavedChannel = z.infer<typeof savedChannelSchema>;

const why = {
  problem: z.string().nullable().meta({ description: "Why the last try failed, or why nothing was sent" }),
  detail: z.string().nullable().meta({ description: "For admins only: what the receiver or the network said" }),
};

export const channelTestSchema = z.object({ ok: z.boolean(), duration_ms: z.int(), ...why });
export type ChannelTest = z.infer<typeof channelTestSchema>;

export const deliveriesQuery = pageQuery.extend({ status: anyOf(deliveryStatusSchema), channel_id: name.optional() });

export const deliverySchema = z.object({
  id: z.string().meta({ description: "Also the `webhook-id`, and in an email's Message-ID" }),
  channel: z.object({ id: z.string(), name: z.string(), kind: channelKindSchema }),
  kind: z
    .enum([...itemKindSchema.options, "checkpoint"])
    .meta({ description: "A checkpoint has no queue, run or item, so those fields are empty" }),
  trigger: triggerSchema,
  queue: z.string(),
  urgency: urgencySchema,
  run_id: z.string(),
  item_id: z.string().meta({ description: "The escalation or the patch that the message shows" }),
  tool: z.string().nullable(),
  reason: reasonSchema.nullable(),
  count: z.int().meta({ description: "How many items the message stands for" }),
  status: deliveryStatusSchema,
  attempts: z.int().meta({ description: "Since it was queued, or last redelivered" }),
  ...why,
  created_at: time,
  next_attempt_at: time.nullable(),
  ended_at: time.nullable(),
});
export type DeliveryView = z.infer<typeof deliverySchema>;
