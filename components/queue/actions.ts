import { Ban, Check, MessageSquare, PencilLine, RotateCcw, SkipForward, X, type LucideIcon } from "lucide-react";
import type { Action, Escalation, Resolution } from "@/lib/core/escalation/escalation";

interface ActionLook {
  label: string;
  key: string;
  icon: LucideIcon;
  meaning: string;
}

/** In the order in which they are offered. */
export const ACTIONS: Record<Action, ActionLook> = {
  approve: {
    label: "Approve call",
    key: "a",
    icon: Check,
    meaning: "The agent makes this call, with exactly these arguments.",
  },
  answer: { label: "Answer", key: "w", icon: MessageSquare, meaning: "The agent gets your answer, and goes on." },
  accept: { label: "Accept output", key: "y", icon: Check, meaning: "Later steps use the output as it is." },
  retry: { label: "Retry", key: "r", icon: RotateCcw, meaning: "The agent makes the same call again." },
  provide_output: {
    label: "Provide output",
    key: "o",
    icon: PencilLine,
    meaning: "The step counts as done, and later steps read what you enter.",
  },
  skip: {
    label: "Skip",
    key: "s",
    icon: SkipForward,
    meaning: "The step is left out. Steps that only waited for it go on.",
  },
  reject: {
    label: "Reject",
    key: "x",
    icon: X,
    meaning: "It does not happen, and neither does any step that depends on it.",
  },
  abort: { label: "Abort run", key: "b", icon: Ban, meaning: "The whole run ends now. What it has done stays done." },
};

const OUTCOME: Record<Resolution["action"], string> = {
  approve: "Approved",
  answer: "Answered",
  accept: "Output accepted",
  retry: "Retried",
  provide_output: "Output provided",
  skip: "Skipped",
  reject: "Rejected",
  abort: "Run aborted",
  patched: "Resolved by a patch",
  settled: "Settled by the agent",
  run_ended: "Closed as the run ended",
};

type Wording = Pick<ActionLook, "label" | "meaning"> & { outcome: string };

const APPROVE_BACKTRACK: Wording = {
  label: "Approve backtrack",
  meaning: "The run gives up the dead end, and takes the proposed way on.",
  outcome: "Backtrack approved",
};

/** At the dead end of an open run no call waits, and the agent picks the next one. */
const IN_OPEN_RUN: Partial<Record<Resolution["action"], Wording>> = {
  answer: { label: "Guide the agent", meaning: "The agent is told your words, and goes on.", outcome: "Agent guided" },
  reject: {
    label: "Dismiss",
    meaning: "This is closed, and the agent goes on with no guidance.",
    outcome: "Dismissed",
  },
};

function atDeadEnd(action: Resolution["action"], { reason, allowed_actions }: Escalation): Wording | undefined {
  if (reason !== "DEAD_END") return undefined;
  if (action === "approve") return APPROVE_BACKTRACK;
  return allowed_actions.includes("answer") ? IN_OPEN_RUN[action] : undefined;
}

export function lookOf(action: Action, escalation: Escalation): ActionLook {
  return { ...ACTIONS[action], ...atDeadEnd(action, escalation) };
}

export function outcomeOf(action: Resolution["action"], escalation: Escalation): string {
  return atDeadEnd(action, escalation)?.outcome ?? OUTCOME[action];
}

/** What a person must tick before an action that cannot be taken back, or null. */
export function confirmationFor(action: Action, { reason, needs_reviewer }: Escalation): string | null {
  if (action === "approve" && needs_reviewer) {
    return reason === "DEAD_END"
      ? "I have read the changes, and I approve this backtrack"
      : "I have read the arguments, and I approve this call";
  }
  if (action === "retry" && reason === "OUTCOME_UNKNOWN") return "I know that the last attempt may have taken effect";
  return null;
}

export function needsDialog(action: Action, escalation: Escalation): boolean {
  return (
    ["answer", "provide_output", "reject", "abort"].includes(action) || confirmationFor(action, escalation) !== null
  );
}
