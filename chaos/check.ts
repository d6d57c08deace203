import { ofKind, type Entry } from "./ledger";
import { GATED, SIDE_EFFECTS } from "./work";

/** What Signalbox holds at the end of a round. */
export interface Stored {
  runs: { id: string; hasEnded: boolean; openItems: number; replayMatches: boolean }[];
  /** By id: an attempt's status, an escalation's action, or a patch's status. */
  outcomes: Map<string, string>;
  /** Null if the log verifies, also against the checkpoints that were fetched during the round. */
  logFault: string | null;
}

/** Each way in which the store contradicts the ledger, or a promise was broken. */
export function findViolations(ledger: Entry[], { runs, outcomes, logFault }: Stored): string[] {
  return [
    ...lostRuns(ledger, runs),
    ...lostResults(ledger, outcomes),
    ...ofKind(ledger, "decided")
      .filter(({ id, outcome }) => outcomes.get(id) !== outcome)
      .map(({ id, outcome }) => `Lost decision: ${id} was ${outcome}, and is ${outcomes.get(id) ?? "undecided"}`),
    ...unallowedCalls(ledger),
    ...runs
      .filter(({ hasEnded }) => !hasEnded)
      .map(({ id, openItems }) => `Stuck run: ${id} has not ended, with ${openItems} open items`),
    ...runs.filter(({ replayMatches }) => !replayMatches).map(({ id }) => `Replay differs: ${id}`),
    ...(logFault === null ? [] : [`Broken log: ${logFault}`]),
  ];
}

function lostRuns(ledger: Entry[], runs: Stored["runs"]): string[] {
  const stored = new Set(runs.map(({ id }) => id));
  const opened = new Set(ofKind(ledger, "opened").map(({ run }) => run));
  return [...opened].filter((id) => !stored.has(id)).map((id) => `Lost run: ${id}`);
}

function lostResults(ledger: Entry[], outcomes: Stored["outcomes"]): string[] {
  const succeeded = new Set(ofKind(ledger, "ran").map(({ attempt }) => attempt));
  return ofKind(ledger, "acknowledged")
    .filter(({ attempt }) => outcomes.get(attempt) !== (succeeded.has(attempt) ? "succeeded" : "failed"))
    .map(({ attempt }) => `Lost result: ${attempt} was acknowledged, and is ${outcomes.get(attempt) ?? "unknown"}`);
}

/** Goes through the ledger in order, so only what a person decided before a call can allow it. */
function unallowedCalls(ledger: Entry[]): string[] {
  const violations: string[] = [];
  const steps = new Map<string, { isApproved: boolean; retries: Set<string>; attempts: string[] }>();
  for (const entry of ledger) {
    if (entry.kind !== "deciding" && entry.kind !== "ran") continue;
    const name = `${entry.step} of ${entry.run}`;
    const step = steps.get(name) ?? { isApproved: false, retries: new Set(), attempts: [] };
    steps.set(name, step);
    if (entry.kind === "deciding") {
      step.isApproved ||= entry.action === "approve";
      if (entry.action === "retry") step.retries.add(entry.id);
      continue;
    }
    if (entry.step === GATED && !step.isApproved) violations.push(`Unapproved call: ${name}`);
    // An operator retries only a call that the ledger does not show. One that was merely late is the operator's risk.
    const isRepeat = step.attempts.length > step.retries.size || step.attempts.includes(entry.attempt);
    if (SIDE_EFFECTS.includes(entry.step) && isRepeat) violations.push(`Repeated side effect: ${name}`);
    step.attempts.push(entry.attempt);
  }
  return violations;
}
