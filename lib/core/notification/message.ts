import type { Escalation, Reason, Urgency } from "../escalation/escalation";
import type { Patch } from "../patch/patch";
import type { Routing } from "../policy/routing";
import { count } from "../text";
import type { Trigger } from "./notice";
import { Quoter } from "./quote";

export const SHORTENED = "This message is shortened. Read all of it in Signalbox before you decide.";

/** What every kind of channel says. All of it is plain text, with secrets masked. A webhook sends it as it is. */
export interface Message {
  type: string;
  /** In Signalbox's own words. */
  headline: string;
  title: string;
  facts: { label: string; text: string }[];
  shortened: boolean;
  /** Opens the item. No link decides anything. */
  url: string;
  about: {
    count: number;
    queue: string;
    urgency: Urgency;
    deadline_at: string | null;
    run_id: string;
    fingerprint?: string;
    escalation_id?: string;
    reason?: Reason;
    patch_id?: string;
  } | null;
}

export interface Occasion {
  trigger: Trigger;
  /** How many items the message stands for. */
  count: number;
  run: { id: string; goal: string; agent: string };
  origin: string;
}

const TROUBLE: Record<Reason, string> = {
  RETRY_BUDGET_EXHAUSTED: "A step is out of retries",
  NON_RETRYABLE_ERROR: "A step failed for good",
  DEAD_END: "A run met a dead end",
  PARTIAL_FAILURE: "An output is in doubt",
  APPROVAL_REQUIRED: "A call needs approval",
  OUTCOME_UNKNOWN: "A call's outcome is unknown",
  PATCH_FAILED: "A patch failed",
  AGENT_QUESTION: "An agent has a question",
  AGENT_SILENT: "An agent is silent",
};

const NEWS: Record<Trigger, string> = {
  opened: "",
  raised: "More urgent: ",
  rerouted: "Moved to this queue: ",
  overdue: "Deadline passed: ",
  expired: "Closed by its deadline: ",
};

export function incidentMessage(lead: Escalation, occasion: Occasion): Message {
  const { id, fingerprint, reason, report, call } = lead;
  const quote = new Quoter(call?.args);
  const several = occasion.count > 1;
  const expired = occasion.trigger === "expired";
  return compose(quote, lead, lead.urgency, occasion, {
    type: `incident.${occasion.trigger}`,
    headline: TROUBLE[reason] + (several ? ` (${count(occasion.count, "escalation")})` : ""),
    title: lead.step_title ?? call?.tool ?? occasion.run.goal,
    facts: {
      [lead.question ? "Question" : "Problem"]: quote.text(lead.question ?? report.blocking_issue),
      [several ? "Arguments of one" : "Arguments"]:
        reason === "APPROVAL_REQUIRED" && call ? quote.args(call.args) : null,
      Outcome: expired ? quote.text(lead.resolution?.note ?? "Nobody decided in time.") : null,
      Advice: expired ? null : quote.text(report.recommended_human_action),
    },
    path: several && !expired ? `/?incident=${fingerprint}` : `/?escalation=${id}`,
    ids: { fingerprint, escalation_id: id, reason },
  });
}

export function patchMessage(lead: Patch, urgency: Urgency, occasion: Occasion): Message {
  const quote = new Quoter();
  const review = lead.assessment?.requires_human_review;
  const waiting = occasion.count > 1 ? `${occasion.count.toLocaleString("en")} patches need` : "A patch needs";
  return compose(quote, lead, urgency, occasion, {
    type: `patch.${occasion.trigger}`,
    headline: `${waiting} ${review ? "a reviewer" : "approval"}`,
    title: lead.override_summary ?? occasion.run.goal,
    facts: {
      "Asked by": quote.text(lead.authors.map(({ name }) => name).join(", ")),
      Instruction: lead.instruction && quote.text(lead.instruction),
      Risk: lead.assessment && quote.text(lead.assessment.review_rationale),
    },
    path: `/patches/${lead.id}`,
    ids: { patch_id: lead.id },
  });
}

export function testMessage(channelName: string, sentBy: string, origin: string): Message {
  const quote = new Quoter();
  return {
    type: "channel.test",
    headline: "This channel works",
    title: quote.line(channelName),
    facts: [{ label: "Test sent by", text: quote.text(sentBy) }],
    shortened: false,
    url: `${origin}/`,
    about: null,
  };
}

interface Parts extends Pick<Message, "type" | "headline" | "title"> {
  facts: Record<string, string | null>;
  path: string;
  ids: Partial<NonNullable<Message["about"]>>;
}

function compose(quote: Quoter, routing: Routing, urgency: Urgency, occasion: Occasion, parts: Parts): Message {
  const { trigger, run, origin } = occasion;
  const deadline_at = trigger === "expired" ? null : (routing.deadline?.at ?? null);
  const title = quote.line(parts.title);
  const facts = {
    ...parts.facts,
    [occasion.count > 1 ? "One of the runs" : "Run"]: quote.text(run.goal),
    Agent: quote.text(run.agent),
  };
  return {
    type: parts.type,
    headline: NEWS[trigger] + parts.headline,
    title,
    facts: Object.entries(facts).flatMap(([label, text]) => (text ? { label, text } : [])),
    shortened: quote.shortened,
    url: origin + parts.path,
    about: { count: occasion.count, queue: routing.queue, urgency, deadline_at, run_id: run.id, ...parts.ids },
  };
}

/** Such as "High urgency · Queue: payments · Decide by 2026-03-01 14:05 UTC". */
export function standingOf({ about }: Message): string {
  if (!about) return "A test from Signalbox";
  const { urgency, queue, deadline_at } = about;
  const deadline = deadline_at ? [`Decide by ${deadline_at.slice(0, 16).replace("T", " ")} UTC`] : [];
  return [`${urgency[0]}${urgency.slice(1).toLowerCase()} urgency`, `Queue: ${queue}`, ...deadline].join(" · ");
}
