import { urgencySchema, type Escalation, type Urgency } from "../../../core/escalation/escalation";
import { stringifyJson } from "../../../core/json";
import type { Secrets } from "../../../core/mask/secrets";
import { awaitsDecision } from "../../../core/patch/patch";
import { isReady, type Collection, type Records } from "../../../core/run/state";
import { clip, searchable } from "../../../core/text";
import { literally } from "../../database/like";

export const TABLES: Record<Collection, string> = {
  steps: "step",
  attempts: "attempt",
  escalations: "escalation",
  patches: "patch",
  tallies: "tally",
};

const AT_ONCE = new Date(0).toISOString();
const SEARCHED_LENGTH = 4000;

/** The most urgent is 0. */
export function urgencyRank(urgency: Urgency): number {
  return urgencySchema.options.length - 1 - urgencySchema.options.indexOf(urgency);
}

export function searchText(...parts: (string | null | undefined)[]): string {
  return parts.map((part) => searchable(clip(part ?? "", SEARCHED_LENGTH))).join(" ");
}

/** For Prisma's `contains`, which leaves the wildcards of LIKE active. */
export function containing(text: string | undefined): { contains: string; mode: "insensitive" } | undefined {
  return text === undefined ? undefined : { contains: literally(searchable(text)), mode: "insensitive" };
}

export interface Occasion {
  now: Date;
  /** For what is searched: a search must not tell what a mask hides. Absent if none of that has changed. */
  mask?: Secrets["mask"];
}

const SEARCHED = ["report", "step_id", "step_title", "call", "question"] as const;

export function saysTheSame(before: Escalation | undefined, after: Escalation): boolean {
  return before !== undefined && SEARCHED.every((field) => before[field] === after[field]);
}

interface Column<Row> {
  type: "text" | "int" | "float8" | "boolean" | "timestamptz";
  of: (record: Row, occasion: Occasion) => string | number | boolean | null;
  /** The new value of a row that exists, if it is not simply replaced. */
  update?: string;
}

/** The columns by which each kind of record is found, beside `run_id`, `id` and `state`. */
export const COLUMNS: { [C in Collection]: Record<string, Column<Records[C]>> } = {
  steps: {
    position: { type: "int", of: (step) => step.position },
    checking: { type: "boolean", of: (step) => step.status === "checking" },
    ready_at: { type: "timestamptz", of: (step) => (isReady(step) ? (step.retry_at ?? AT_ONCE) : null) },
  },
  attempts: {
    step_id: { type: "text", of: (attempt) => attempt.step_id },
    lease_s: { type: "float8", of: (attempt) => attempt.lease_s },
    interrupted: { type: "boolean", of: (attempt) => attempt.interrupted },
    lease_expires_at: {
      type: "timestamptz",
      of: ({ status, lease_s }, { now }) =>
        status === "running" ? new Date(now.getTime() + lease_s * 1000).toISOString() : null,
      // Only a heartbeat moves the lease of a live attempt.
      update: "CASE WHEN excluded.lease_expires_at IS NOT NULL THEN attempt.lease_expires_at END",
    },
  },
  escalations: {
    status: { type: "text", of: (escalation) => escalation.status },
    reason: { type: "text", of: (escalation) => escalation.reason },
    urgency_rank: { type: "int", of: (escalation) => urgencyRank(escalation.urgency) },
    tool: { type: "text", of: (escalation) => escalation.call?.tool ?? null },
    fingerprint: { type: "text", of: (escalation) => escalation.fingerprint },
    needs_reviewer: { type: "boolean", of: (escalation) => escalation.needs_reviewer },
    created_at: { type: "timestamptz", of: (escalation) => escalation.created_at },
    queue: { type: "text", of: (escalation) => escalation.queue },
    claimed_by: { type: "text", of: (escalation) => escalation.claimed_by?.id ?? null },
    snoozed_until: { type: "timestamptz", of: (escalation) => escalation.snoozed_until },
    due_at: { type: "timestamptz", of: ({ resolution, deadline }) => (resolution ? null : (deadline?.at ?? null)) },
    overdue: { type: "boolean", of: (escalation) => escalation.overdue },
    resolved_at: { type: "timestamptz", of: (escalation) => escalation.resolution?.at ?? null },
    search: {
      type: "text",
      of: (escalation, { mask }) => {
        if (!mask) return "";
        const { report, step_id, step_title, call, question } = mask(escalation);
        const about = [report.original_goal, report.blocking_issue, report.last_error, step_id, step_title, question];
        return `${searchText(...about, call?.tool)} ${clip(stringifyJson(call?.args ?? ""), SEARCHED_LENGTH)}`;
      },
      update: "coalesce(nullif(excluded.search, ''), escalation.search)",
    },
  },
  patches: {
    status: { type: "text", of: (patch) => patch.status },
    risk: { type: "text", of: (patch) => patch.assessment?.risk ?? null },
    created_at: { type: "timestamptz", of: (patch) => patch.created_at },
    queue: { type: "text", of: (patch) => patch.queue },
    due_at: { type: "timestamptz", of: (patch) => (awaitsDecision(patch) ? (patch.deadline?.at ?? null) : null) },
  },
  tallies: {},
};
