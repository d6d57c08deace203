import {
  ChartColumn,
  Inbox,
  ScrollText,
  Send,
  Settings,
  ShieldCheck,
  Stamp,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import type { Actor } from "@/lib/core/actor";

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Pressed after `g`. */
  key: string;
}

/** The pages of everyday work. On a phone, each has a tab. */
export const MAIN_PAGES: Destination[] = [
  { href: "/", label: "Queue", icon: Inbox, key: "q" },
  { href: "/review", label: "Review", icon: ShieldCheck, key: "v" },
  { href: "/runs", label: "Runs", icon: Workflow, key: "r" },
  { href: "/history", label: "History", icon: ScrollText, key: "h" },
];

export function seesAdmin({ role }: Actor): boolean {
  return role === "admin" || role === "auditor";
}

export function otherPages(actor: Actor): Destination[] {
  return [
    { href: "/insights", label: "Insights", icon: ChartColumn, key: "i" },
    { href: "/standing-approvals", label: "Standing approvals", icon: Stamp, key: "s" },
    { href: "/deliveries", label: "Deliveries", icon: Send, key: "d" },
    ...(seesAdmin(actor) ? [{ href: "/admin", label: "Admin", icon: Settings, key: "a" }] : []),
  ];
}

export function pagesFor(actor: Actor): Destination[] {
  return [...MAIN_PAGES, ...otherPages(actor)];
}

export function isAt(path: string, { href }: Destination): boolean {
  return path === href || path.startsWith(`${href}/`);
}
