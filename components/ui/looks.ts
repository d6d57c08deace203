import {
  Ban,
  Banknote,
  BookOpen,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CirclePause,
  CirclePlus,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  CornerDownRight,
  createLucideIcon,
  Eye,
  FileDiff,
  FileUp,
  Flame,
  GitFork,
  Hand,
  History,
  Lock,
  OctagonX,
  Pencil,
  RotateCcw,
  Shield,
  ShieldAlert,
  SkipForward,
  Trash2,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import type { CheckReport, VerdictStatus } from "@/lib/core/check/report";
import type { Reason, Urgency } from "@/lib/core/escalation/escalation";
import type { Source } from "@/lib/core/model-try";
import type { PatchStatus, StepChange } from "@/lib/core/patch/patch";
import type { StepStatus } from "@/lib/core/plan/step";
import type { Effect, Risk } from "@/lib/core/plan/tool";
import type { RunStatus } from "@/lib/core/run/directive";
import type { Look } from "./tone";

export const STEP_STATUS: Record<StepStatus, Look> = {
  pending: { label: "Pending", tone: "neutral", icon: Circle },
  awaiting_approval: { label: "Needs approval", tone: "warn", icon: Lock },
  running: { label: "Running", tone: "accent", icon: CircleDot },
  checking: { label: "Checking", tone: "accent", icon: Eye },
  held: { label: "Held", tone: "warn", icon: Hand },
  succeeded: { label: "Succeeded", tone: "good", icon: CircleCheck },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  skipped: { label: "Skipped", tone: "neutral", icon: SkipForward },
  dormant: { label: "Dormant", tone: "neutral", icon: CircleDashed },
  abandoned: { label: "Abandoned", tone: "neutral", icon: CircleSlash },
};

export const RUN_STATUS: Record<RunStatus, Look> = {
  running: { label: "Running", tone: "accent", icon: CircleDot },
  waiting: { label: "Waiting", tone: "warn", icon: Hand },
  paused: { label: "Paused", tone: "neutral", icon: CirclePause },
  succeeded: { label: "Succeeded", tone: "good", icon: CircleCheck },
  aborted: { label: "Aborted", tone: "bad", icon: Ban },
};

export const IMPORTED: Look = { label: "Imported", tone: "neutral", icon: FileUp };

export const DEAD_END: Look = { label: "Dead end", tone: "bad", icon: OctagonX };

export const DECIDED_BY: Record<Source, string> = { rules: "rules", model: "the model", person: "a person" };

export const VERDICT: Record<VerdictStatus, Look> = {
  success: { label: "Sound", tone: "good", icon: CircleCheck },
  failure: { label: "Failed silently", tone: "bad", icon: TriangleAlert },
  degraded: { label: "Degraded", tone: "warn", icon: TriangleAlert },
  unknown: { label: "Unverified", tone: "warn", icon: CircleQuestionMark },
  skipped: { label: "Not checked", tone: "neutral", icon: SkipForward },
};

/** The worst first. */
export const CHECK_STATUS: Record<CheckReport["overall_status"], Look> = {
  failure: { label: "Failure", tone: "bad", icon: TriangleAlert },
  partial_failure: { label: "Partial failure", tone: "bad", icon: TriangleAlert },
  degraded: { label: "Degraded", tone: "warn", icon: TriangleAlert },
  success: { label: "No findings", tone: "good", icon: CircleCheck },
};

export const PATCH_STATUS: Record<PatchStatus, Look> = {
  drafting: { label: "Drafting", tone: "accent", icon: CircleDashed },
  needs_clarification: { label: "Needs an answer", tone: "warn", icon: CircleQuestionMark },
  proposed: { label: "Proposed", tone: "accent", icon: FileDiff },
  applied: { label: "Applied", tone: "good", icon: CircleCheck },
  rejected: { label: "Rejected", tone: "neutral", icon: Ban },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  stale: { label: "Stale", tone: "warn", icon: History },
};

export const CHANGE: Record<StepChange["change"], Look> = {
  added: { label: "Added", tone: "good", icon: CirclePlus },
  changed: { label: "Changed", tone: "warn", icon: Pencil },
  removed: { label: "Removed", tone: "bad", icon: CircleMinus },
  run_again: { label: "Runs again", tone: "accent", icon: RotateCcw },
  retried: { label: "Retried", tone: "accent", icon: RotateCcw },
  skipped: { label: "Skipped", tone: "bad", icon: SkipForward },
  output_set: { label: "Output set", tone: "warn", icon: Pencil },
  switched: { label: "Switched", tone: "accent", icon: GitFork },
  affected: { label: "Follows", tone: "neutral", icon: CornerDownRight },
};

export const LIVE_ATTEMPT: Record<NonNullable<StepChange["running"]>, Look> = {
  interrupted: { label: "Interrupted", tone: "bad", icon: Hand },
  left_to_finish: { label: "Left to finish", tone: "warn", icon: CircleDot },
};

/** Three bars, of which so many are filled. The faint ones give the others a scale. */
function bars(filled: number): LucideIcon {
  return createLucideIcon({
    name: `bars-${filled}`,
    size: 24,
    node: ["M5 19v-4", "M12 19v-9", "M19 19V5"].map((d, index) => [
      "path",
      { d, key: d, strokeWidth: "4", opacity: index < filled ? "1" : "0.25" },
    ]),
  });
}

export const URGENCY: Record<Urgency, Look> = {
  CRITICAL: { label: "Critical", tone: "bad", icon: Flame },
  HIGH: { label: "High", tone: "warn", icon: bars(3) },
  MEDIUM: { label: "Medium", tone: "neutral", icon: bars(2) },
  LOW: { label: "Low", tone: "neutral", icon: bars(1) },
};

export const RISK: Record<Risk, Look> = {
  high: { label: "High risk", tone: "bad", icon: ShieldAlert },
  medium: { label: "Medium risk", tone: "warn", icon: Shield },
  low: { label: "Low risk", tone: "neutral", icon: Shield },
};

export const EFFECT: Record<Effect, Look> = {
  read: { label: "Reads", tone: "neutral", icon: BookOpen },
  write: { label: "Writes", tone: "neutral", icon: Pencil },
  financial: { label: "Moves money", tone: "bad", icon: Banknote },
  delete: { label: "Deletes", tone: "bad", icon: Trash2 },
};

export const REASON: Record<Reason, string> = {
  RETRY_BUDGET_EXHAUSTED: "Out of retries",
  NON_RETRYABLE_ERROR: "Cannot be retried",
  DEAD_END: "Dead end",
  PARTIAL_FAILURE: "Doubtful output",
  APPROVAL_REQUIRED: "Needs approval",
  OUTCOME_UNKNOWN: "Outcome unknown",
  PATCH_FAILED: "Patch failed",
  AGENT_QUESTION: "Question",
  AGENT_SILENT: "Agent silent",
};
