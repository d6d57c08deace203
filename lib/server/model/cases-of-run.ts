import type { ExportedCase } from "../../contract/eval-cases";
import type { JsonObject } from "../../core/json";
import { assessPatch } from "../../core/patch/assess";
import type { Patch } from "../../core/patch/patch";
import type { RunEvent } from "../../core/run/events";
import { get } from "../../core/run/lookup";
import type { Run } from "../../core/run/state";
import { planDocument } from "../../library/documents";

/** What people's decisions say of drafts and verdicts. Each event has taken effect on `run` when it comes. */
export async function* casesOf(run: Run, events: AsyncIterable<{ event: RunEvent }>): AsyncGenerator<ExportedCase> {
  // A patch keeps its last draft while it is refined, and that draft does not answer the newer words.
  const proposed = new Set<string>();
  for await (const { event } of events) {
    if (event.type === "patch.proposed") proposed.add(event.data.patch_id);
    if (event.type === "patch.clarified") proposed.delete(event.data.patch_id);
    if (event.type === "escalation.resolved") yield* overruledVerdicts(run, event.data);
    if (event.type !== "patch.approved" && event.type !== "patch.rejected") continue;
    if (event.actor.type !== "user" || !proposed.has(event.data.patch_id)) continue;
    yield* decidedPatch(run, get(run, "patches", event.data.patch_id), event.type === "patch.approved");
  }
}

function decidedPatch(run: Run, patch: Patch, isApproved: boolean): ExportedCase[] {
  const { id, origin, type, instruction, patch_operations: operations } = patch;
  if (origin !== "override" || type === null || instruction === null || !assessPatch(run, operations).valid) return [];
  return [
    {
      id,
      procedure: "patch",
      kind: isApproved ? "approved" : "rejected",
      type,
      instruction,
      step_id: patch.step_id ?? undefined,
      notes: patch.notes ?? undefined,
      clarifications: patch.clarifications.map(({ question, answer }) => ({ question, answer })),
      expect: isApproved ? { operations } : { rejected: operations },
      plan: planOf(run),
    },
  ];
}

function overruledVerdicts(run: Run, resolved: RunEvent<"escalation.resolved">["data"]): ExportedCase[] {
  const { escalation_id, reason, action, patch_id, step_id } = resolved;
  if (reason !== "PARTIAL_FAILURE") return [];
  const findings = get(run, "escalations", escalation_id).report.steps ?? [];
  const doubted = step_id === null ? findings.map((finding) => finding.step_id) : [step_id];
  const operations = run.patches.get(patch_id ?? "")?.patch_operations ?? [];
  const isAccepted = (id: string): boolean =>
    action === "accept" || operations.some((made) => made.operation === "ACCEPT" && made.target_step_id === id);
  return doubted.filter(isAccepted).map((id, index) => ({
    id: `${escalation_id}-${index + 1}`,
    procedure: "check",
    kind: "overruled",
    step_id: id,
    expect: "sound",
    plan: planOf(run),
  }));
}

function planOf(run: Run): JsonObject {
  return planDocument(run, { id: run.head.id, states: new Map() }) as JsonObject;
}
