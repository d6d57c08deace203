import type { ChannelKind, ChannelView } from "@/lib/contract/notifications";
import type { Urgency } from "@/lib/core/escalation/escalation";

export const LEAST_URGENCY: Record<Urgency, string> = {
  LOW: "Any urgency",
  MEDIUM: "Medium urgency and above",
  HIGH: "High urgency and above",
  CRITICAL: "Critical only",
};

/** By seconds. */
export const CHECKPOINT_INTERVALS: Record<string, string> = {
  0: "Never",
  300: "Every 5 minutes",
  3600: "Every hour",
  86400: "Every day",
};

/** The API takes intervals that the form does not offer. */
export function intervalInWords(seconds: number | string): string {
  return CHECKPOINT_INTERVALS[seconds] ?? `Every ${seconds} seconds`;
}

export const USUAL_PORTS = { starttls: "587", tls: "465", none: "25" };

/** All that is typed but the secret: a webhook's address, or a mail server's password. */
export interface ChannelForm extends Pick<ChannelView, "name" | "queues" | "min_urgency"> {
  checkpoint_interval_s: string;
  host: string;
  port: string;
  security: keyof typeof USUAL_PORTS;
  username: string;
  from: string;
  to: string[];
}

export function formOf(channel: ChannelView | undefined): ChannelForm {
  const { name = "", queues = [], min_urgency = "LOW", destination } = channel ?? {};
  const smtp = destination && "host" in destination ? destination : undefined;
  const {
    host = "",
    port = USUAL_PORTS.starttls,
    security = "starttls",
    username = "",
    from = "",
    to = [],
  } = smtp ?? {};
  const checkpoint_interval_s = String(channel?.checkpoint_interval_s ?? 0);
  return { name, queues, min_urgency, checkpoint_interval_s, host, port: String(port), security, username, from, to };
}

/** With no secret typed, a channel keeps the one that it has. */
export function bodyOf(kind: ChannelKind, form: ChannelForm, secret: string): object {
  const { name, queues, min_urgency, host, port, security, username, from, to } = form;
  const account = { username: username || undefined, password: secret || undefined };
  const smtp = { kind, host: host.trim(), port: Number(port), security, from, to, ...account };
  const destination = kind === "email" ? smtp : secret ? { kind, url: secret.trim() } : undefined;
  const checkpoint_interval_s = kind === "webhook" ? Number(form.checkpoint_interval_s) : undefined;
  return { name, queues, min_urgency, checkpoint_interval_s, destination };
}
