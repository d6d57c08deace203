import type { PersonRole } from "@/lib/core/actor";

export const DEMO_HINTS: Record<PersonRole, string> = {
  operator: "Start here. On order 1042, type “use wire_transfer instead”. Then clear ten parcels with one Retry.",
  reviewer: "Open Review. Approve what moves money, or give the insurance a standing approval.",
  auditor: "Open History, follow one decision’s whole story, and replay its run.",
  admin: "Open Admin to see the policy, the queues, people and agent keys.",
};
