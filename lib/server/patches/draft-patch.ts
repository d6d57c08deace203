import { SYSTEM } from "../../core/actor";
import { get } from "../../core/run/lookup";
import { draftPatchByRules } from "../../core/sentence";
import { draftPatchWithModel } from "../../procedures/plan-patch";
import { runOf, type LockedRun } from "../runs/locked-run";
import type { ModelWork } from "../runs/model-work";
import { loadingAsNeeded, readRun } from "../runs/store/load";
import type { Services } from "../services";

/** With no model set, the command set drafts the patch in the request that asks for it. */
export async function draftIfNoModel({ settings }: Services, locked: LockedRun, patchId: string): Promise<void> {
  const patch = get(locked.run, "patches", patchId);
  if (settings.model || patch.status !== "drafting") return;
  const draft = await locked.read((run) => draftPatchByRules(run, patch));
  await locked.execute({
    type: "accept_draft",
    patchId,
    round: patch.round,
    draft,
    source: "rules",
    maxSteps: settings.limits.steps,
  });
}

/** The job that drafts a patch. Whatever the model does, the patch leaves `drafting`. */
export async function draftPatch(work: ModelWork, patchId: string): Promise<void> {
  const { database, model, signal, maxSteps, explain, execute } = work;
  const runId = runOf("patch", patchId);
  const { run } = await readRun(database, SYSTEM, runId, { plan: true, patches: [patchId] });
  const patch = get(run, "patches", patchId);
  if (patch.status !== "drafting") return;
  const draft = model
    ? await draftPatchWithModel({
        model,
        run,
        patch,
        signal,
        onTry: (modelTry) => execute(runId, { type: "record_try", modelTry, patchId }),
      }).catch((error: unknown) => ({ kind: "failed" as const, problem: explain(error) }))
    : await loadingAsNeeded(database, run, () => draftPatchByRules(run, patch));
  await execute(runId, {
    type: "accept_draft",
    patchId,
    round: patch.round,
    draft,
    source: model ? "model" : "rules",
    maxSteps,
  });
}
