import { z } from "zod";
import type { Urgency } from "../escalation/escalation";
import type { Patch } from "../patch/patch";
import type { RunEvent, RunEventType } from "../run/events";
import { get } from "../run/lookup";
import type { Run } from "../run/state";

export const itemKindSchema = z.enum(["incident", "patch"]);
export type ItemKind = z.infer<typeof itemKindSchema>;

/** `expired` is a deadline that closed its item, and `overdue` one that left it waiting. */
export const triggerSchema = z.enum(["opened", "raised", "rerouted", "overdue", "expired"]);
export type Trigger = z.infer<typeof triggerSchema>;

/** Something happened to one escalation or patch that people may need to hear of. */
export interface Notice {
  kind: ItemKind;
  itemId: string;
  /** The escalation whose fingerprint groups it with others. A patch may have none. */
  escalationId: string | null;
  trigger: Trigger;
  queue: string;
  urgency: Urgency;
}

const TRIGGERS = {
  "escalation.opened": "opened",
  "escalation.reported": "raised",
  "escalation.routed": "rerouted",
  "escalation.overdue": "overdue",
  "patch.proposed": "opened",
  "patch.overdue": "overdue",
} as const satisfies Partial<Record<RunEventType, Trigger>>;

/** One notice for each item that the events concern, as the run is after them. */
export function noticesOf(run: Run, events: readonly RunEvent[]): Notice[] {
  const notices = new Map<string, Notice>();
  for (const event of events) {
    const notice = event.type in TRIGGERS ? noticeOf(run, event as RunEvent<keyof typeof TRIGGERS>) : null;
    if (notice && (notice.trigger !== "rerouted" || !notices.has(notice.itemId))) notices.set(notice.itemId, notice);
  }
  return [...notices.values()];
}

function noticeOf(run: Run, { type, data }: RunEvent<keyof typeof TRIGGERS>): Notice | null {
  const expired = "action" in data && (data.action === "reject" || data.action === "abort");
  const trigger = expired ? "expired" : TRIGGERS[type];
  if ("escalation_id" in data) {
    const { id, status, queue, urgency } = get(run, "escalations", data.escalation_id);
    if (status === "resolved" && !expired) return null;
    return { kind: "incident", itemId: id, escalationId: id, trigger, queue, urgency };
  }
  const { id, status, queue, urgency, escalation_id, step_id } = get(run, "patches", data.patch_id);
  if (urgency === null || (status !== "proposed" && !expired)) return null;
  const escalationId = escalation_id ?? run.steps.get(step_id ?? "")?.escalation_id ?? null;
  return { kind: "patch", itemId: id, escalationId, trigger, queue, urgency };
}

/** False where its author is looking at it and may approve it, or where its dead end's escalation calls a person. */
export function waitsForSomeoneElse(patch: Patch, twoPersonRule: boolean): boolean {
  const people = patch.authors.filter(({ type }) => type === "user");
  if (!patch.assessment?.requires_human_review) return people.length === 0 && patch.origin !== "backtrack";
  return twoPersonRule || people.every(({ role }) => role === "operator");
}
