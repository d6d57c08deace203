import type { z } from "zod";
import type { Trial, trialBody } from "../../contract/policy";
import { stableJson } from "../../core/json";
import type { Policy } from "../../core/policy";
import { requirementOf, type Requirement } from "../../core/policy/approval-gate";
import { rulingOn } from "../../core/policy/rule-tools";
import { toolNamed, type Run } from "../../core/run/state";
import { clip } from "../../core/text";
import type { Context } from "../http/route";
import { pastCalls, type PastCall } from "../runs/past-calls";
import { currentPolicy, refuseFaults } from "./policy";

const MOST_CALLS = 20_000;
const MOST_EXAMPLES = 20;
const LONGEST_EXAMPLE = 10_000;

/** What a draft's rules would have held for approval in the newest runs, beside what the rules in force would. */
export async function tryPolicy({ database, signal }: Context, body: z.infer<typeof trialBody>): Promise<Trial> {
  const { runs: limit, ...changes } = body;
  const current = await currentPolicy(database);
  const draft = { ...current, ...changes };
  refuseFaults(draft);
  const runs = await database.query<{ id: string }>(
    "SELECT id FROM run ORDER BY created_at DESC, id DESC LIMIT $1::int",
    [limit],
  );
  const rules = draft.approval_rules.map(({ name }) => ({ name, stopped: 0, not_evaluated: 0 }));
  const trial: Trial = {
    runs: 0,
    calls: 0,
    stopped: 0,
    newly_stopped: 0,
    no_longer_stopped: 0,
    complete: true,
    rules,
    examples: [],
  };
  for (const { id } of runs) {
    signal.throwIfAborted();
    trial.runs++;
    for await (const [run, call] of pastCalls(database, id)) {
      if (trial.calls === MOST_CALLS) return { ...trial, complete: false };
      count(trial, run, call, heldBy(draft, run, call), heldBy(current, run, call));
    }
  }
  return trial;
}

function heldBy(policy: Policy, { brief, catalog }: Run, call: PastCall): Requirement | null {
  const { effect } =
    rulingOn(policy.tool_effects, call.tool) ?? toolNamed({ catalog: { ...catalog, ruled: [] } }, call.tool);
  return requirementOf(policy.approval_rules, brief, { ...call, effect });
}

function count(trial: Trial, run: Run, call: PastCall, draft: Requirement | null, current: Requirement | null): void {
  trial.calls++;
  const held = draft ?? current;
  if (!held) return;
  const change = !draft ? "no_longer_stopped" : current ? "still_stopped" : "newly_stopped";
  if (change !== "still_stopped") trial[change]++;
  if (draft) trial.stopped++;
  for (const rule of trial.rules) {
    const applied = draft?.rules.find(({ name }) => name === rule.name);
    if (applied) rule.stopped++;
    if (applied?.problem) rule.not_evaluated++;
  }
  if (trial.examples.filter((example) => example.change === change).length >= MOST_EXAMPLES) return;
  if (stableJson(call.args).length > LONGEST_EXAMPLE) return;
  trial.examples.push({ run_id: run.head.id, goal: clip(run.brief.goal, 200), ...call, change, rules: held.rules });
}
