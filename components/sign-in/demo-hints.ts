import type { PersonRole } from "@/lib/core/actor";

export const DEMO_HINTS: Record<PersonRole, string> = {
  operator:
    "Start here. In the queue, open order 1042 and type “use wire_transfer instead”. An empty export and a dead end wait there too.",
  reviewer: "Open Review, and approve or reject what moves money.",
  auditor: "Open History, follow one decision’s whole story, and export it.",
  admin: "Open Admin to add people, agent keys and failure modes.",
};
