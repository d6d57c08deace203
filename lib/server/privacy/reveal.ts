import type { RevealBody, Revealed } from "../../contract/privacy";
import { toPointer, type Json } from "../../core/json";
import { hiddenIn } from "../../core/mask/known-values";
import { refuseIfErased } from "../../core/run/erasure";
import type { Run } from "../../core/run/state";
import { escalationView } from "../escalations/views";
import type { Context } from "../http/route";
import { patchView } from "../patches/views";
import { LockedRun } from "../runs/locked-run";
import { stepDetail } from "../runs/views";

/** Gives what is masked in one step, escalation or patch, in the transaction that records it. */
export function revealSecrets(context: Context, runId: string, item: RevealBody): Promise<Revealed> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId);
    refuseIfErased(locked.run);
    const view = (await locked.read((run) => viewOf(run, item))) as Json;
    const hidden = hiddenIn(view, (await locked.secrets()).mask(view));
    if (hidden.length > 0) await locked.execute({ type: "reveal", item, count: hidden.length });
    return { secrets: hidden.map(({ keys, value }) => ({ path: toPointer(keys), value })) };
  });
}

function viewOf(run: Run, { step_id = "", escalation_id, patch_id }: RevealBody): object {
  if (escalation_id !== undefined) return escalationView(run, escalation_id);
  return patch_id === undefined ? stepDetail(run, step_id) : patchView(run, patch_id);
}
