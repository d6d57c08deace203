import { Ban, Check, MessageSquare, PencilLine, RotateCcw, SkipForward, X, type LucideIcon } from "lucide-react";
import { mayReview, type Actor } from "@/lib/core/actor";
import type { Action, Escalation, Resolution } from "@/lib/core/escalation/escalation";
import { count, listOf } from "@/lib/core/text";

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
  settled: "Settled automatically",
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

/** Why this person may not approve it, or null if they may. The server decides; this only explains. */
export function approvalBar({ needs_reviewer, gate, reason }: Escalation, actor: Actor): string | null {
  if (gate?.people && !gate.people.includes(actor.name)) {
    return gate.people.length > 0
      ? `Policy lets only ${listOf(gate.people)} approve this call.`
      : "No one person is named by every rule that applies, so nobody can approve this call.";
  }
  if (!needs_reviewer || mayReview(actor)) return null;
  return `This ${reason === "DEAD_END" ? "backtrack" : "call"} is high risk, so an operator cannot approve it.`;
}

export function needsDialog(action: Action, escalation: Escalation): boolean {
  return (
    ["answer", "provide_output", "reject", "abort"].includes(action) || confirmationFor(action, escalation) !== null
  );
}

/** With a size, the label says how many it decides. */
export function labelOf(action: Action, escalation: Escalation, size: number | undefined): string {
  const { label } = lookOf(action, escalation);
  if (!size) return label;
  const many = size.toLocaleString("en");
  const counted: Partial<Record<Action, string>> = {
    approve: `Approve ${count(size, "call")}`,
    accept: `Accept ${count(size, "output")}`,
    provide_output: `Provide output for ${many}`,
    abort: size === 1 ? label : "Abort their runs",
  };
  return counted[action] ?? (label.includes(" ") ? `${label} in ${many}` : `${label} ${many}`);
}
