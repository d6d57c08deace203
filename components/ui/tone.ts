import type { LucideIcon } from "lucide-react";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

/** How a state is shown: never by colour alone. */
export interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

export const FILL: Record<Tone, string> = {
  neutral: "bg-subtle",
  accent: "bg-accent-soft",
  good: "bg-good-soft",
  warn: "bg-warn-soft",
  bad: "bg-bad-soft",
};

export const BORDER: Record<Tone, string> = {
  neutral: "border-edge/40",
  accent: "border-accent/40",
  good: "border-good/40",
  warn: "border-warn/40",
  bad: "border-bad/40",
};
