import type { RunEvidence } from "../../contract/audit";
import type { JsonObject } from "../../core/json";
import type { RunEvent, RunEventType } from "../../core/run/events";
import { blankRun } from "../../core/run/evolve";
import type { Run } from "../../core/run/state";
import type { Context } from "../http/route";
import { replayOnto } from "../replay/recorded-events";
import { readRun } from "../runs/store/load";
import { runSummary } from "../runs/views";
import { EvidenceCalls } from "./evidence-calls";
import { readEvents } from "./read-events";
import { verifyStore } from "./verify-store";

/** Whoever their actor is, these decide something or say what was put up for decision. */
const DECISIONS = new Set<RunEventType>([
  "escalation.opened",
  "escalation.overdue",
  "escalation.resolved",
  "step.approved",
  "step.preapproved",
  "patch.requested",
  "patch.clarified",
  "patch.proposed",
  "patch.overdue",
  "patch.approved",
  "patch.rejected",
  "patch.applied",
  "run.tools_ruled",
  "run.paused",
  "run.resumed",
  "run.aborted",
  "run.hold_placed",
  "run.hold_lifted",
  "run.erased",
  "secret.revealed",
]);
const WORDS = ["instruction", "notes", "note", "answer", "question", "summary"];

type Told = Pick<RunEvidence, "asked" | "decisions" | "calls">;

/** All but the run's summary comes from its events, up to the head at the start. */
export async function gatherEvidence(context: Context, runId: string): Promise<RunEvidence> {
  const { database, actor } = context;
  const { run: stored, auditHash, lastSeenAt } = await readRun(database, actor, runId);
  const head = { seq: stored.head.seq, hash: auditHash };
  const verification = await verifyStore(context, runId);
  const told = await (stored.brief.erased ? fromBareEvents : fromReplay)(context, stored);
  return { made_at: new Date().toISOString(), run: runSummary(stored, lastSeenAt), ...told, head, verification };
}

/** Of an erased run, who decided what is left. Its words, arguments and tools are not. */
async function fromBareEvents({ database }: Context, { head, brief }: Run): Promise<Told> {
  const decisions: Told["decisions"] = [];
  for await (const { event } of readEvents(database, { run_id: head.id, type: [...DECISIONS] }, false)) {
    decisions.push({ event, content: {} });
  }
  return { asked: { goal: brief.goal, constraints: [] }, decisions, calls: [] };
}

async function fromReplay(context: Context, { head }: Run): Promise<Told> {
  const run = blankRun(head.id);
  const calls = new EvidenceCalls(run);
  const decisions: RunEvidence["decisions"] = [];
  let asked: RunEvidence["asked"] = { goal: "", constraints: [] };
  for await (const { stored: record, event } of replayOnto(context, run, head.seq)) {
    if (event.type === "run.created") asked = { goal: event.content.goal, constraints: event.content.constraints };
    if (DECISIONS.has(event.type)) decisions.push({ event: record, content: wordsIn(event) });
    calls.follow(event);
  }
  return { asked, decisions, calls: calls.all };
}

function wordsIn(event: RunEvent): JsonObject {
  const content = ("content" in event ? event.content : undefined) ?? {};
  const words = Object.entries(content).filter(([key, value]) => WORDS.includes(key) && value !== null);
  const { blocking_issue } = event.type === "escalation.opened" ? event.content.report : {};
  return { ...Object.fromEntries(words), ...(blocking_issue && { problem: blocking_issue }) } as JsonObject;
}
