import { z } from "zod";
import { SYSTEM } from "../core/actor";
import { acceptRoute, meetDeadEnd, recoveryIn, reportDeadEnd } from "../core/dead-end/recover";
import { name, words } from "../core/fields";
import { apply, validOrRefused } from "../core/patch/propose";
import { DEFAULT_POLICY } from "../core/policy";
import { Refusal } from "../core/refusal";
import { Decision } from "../core/run/decision";
import { get } from "../core/run/lookup";
import { isForAPerson } from "../core/run/retry-rule";
import { findRouteWithModel } from "../procedures/dead-end";
import { patchDocument, planDocument } from "./documents";
import { finalFailure } from "./final-failure";
import { InputError } from "./input-error";
import { commonFields, readInput, stepFault, toResult } from "./read-input";
import type { DeadEndInput, DeadEndResult } from "./types";

const inputSchema = z.strictObject({ ...commonFields, step_id: name, reason: words.optional() });

/** Finds the way out of a dead end, and says whether it may be taken without a person. */
export async function recoverFromDeadEnd(input: DeadEndInput): Promise<DeadEndResult> {
  const { run: before, fields, call, tries, ...given } = readInput(input, inputSchema);
  const circumstances = { policy: DEFAULT_POLICY, hasModel: call !== null, outage: false };
  const decision = new Decision(before, SYSTEM, new Date(), circumstances);
  const { run } = decision;
  meet(decision, fields.step_id, fields.reason);
  const met = recoveryIn(run, run.brief.backtracks.at(-1)?.id ?? "");
  if (call) acceptRoute(decision, met.id, await findRouteWithModel({ ...call, run, recovery: met }), "model");

  const { id, status, outcome, patch_id, escalation_id, created_at, ...recovery } = recoveryIn(run, met.id);
  if (patch_id === null) return toResult({ ...recovery, tries, patch: null, plan: null });
  // Whether a person approves is the caller's affair, so the plan shows the backtrack as taken.
  if (status !== "applied") {
    apply(decision, patch_id, validOrRefused(run, get(run, "patches", patch_id).patch_operations, "backtrack"));
  }
  return toResult({ ...recovery, tries, patch: patchDocument(run, patch_id), plan: planDocument(run, given) });
}

function meet(decision: Decision, stepId: string, agentsReason: string | undefined): void {
  if (agentsReason === undefined) {
    const { reason, error } = finalFailure(decision.run, stepId);
    if (!isForAPerson(reason, error)) return meetDeadEnd(decision, stepId, "failure", error.message);
    const how = reason === "OUTCOME_UNKNOWN" ? "may have taken effect" : "lacks rights";
    const complaint = `${how}, which another branch does not mend. Call \`reportEscalation\``;
    throw new InputError([stepFault("not_a_dead_end", stepId, complaint)]);
  }
  try {
    reportDeadEnd(decision, stepId, agentsReason);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new InputError(error.faults.map((fault) => ({ ...fault, path: "/step_id", step_id: stepId })));
  }
}
