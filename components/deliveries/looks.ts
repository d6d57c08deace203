import { CircleCheck, CircleX, Clock, Hash, Mail, SkipForward, Webhook, type LucideIcon } from "lucide-react";
import type { ChannelKind, DeliveryStatus } from "@/lib/contract/notifications";
import type { Look } from "../ui/tone";

export const CHANNEL_KIND: Record<ChannelKind, { label: string; icon: LucideIcon }> = {
  slack: { label: "Slack", icon: Hash },
  email: { label: "Email", icon: Mail },
  webhook: { label: "Webhook", icon: Webhook },
};

export const DELIVERY_STATUS: Record<DeliveryStatus, Look> = {
  dead: { label: "Dead", tone: "bad", icon: CircleX },
  pending: { label: "Pending", tone: "accent", icon: Clock },
  delivered: { label: "Delivered", tone: "good", icon: CircleCheck },
  skipped: { label: "Skipped", tone: "neutral", icon: SkipForward },
};
