import type { z } from "zod";
import type { ResolveAnswer, resolveBody } from "../../contract/escalations";
import { firstOfType } from "../../core/run/events";
import type { Context } from "../http/route";
import { draftIfNoModel } from "../patches/draft-patch";
import { patchView } from "../patches/views";
import { LockedRun, runOf } from "../runs/locked-run";
import { escalationView } from "./views";

export function resolveEscalation(
  context: Context,
  id: string,
  body: z.infer<typeof resolveBody>,
): Promise<ResolveAnswer> {
  const choice = { ...body, digest: body.digest ?? null, note: body.note ?? null };
  return context.commit(async (tx) => {
    const locked = await LockedRun.open(tx, context, runOf("escalation", id), { escalations: [id] });
    const events = await locked.execute({ type: "resolve", escalationId: id, choice, policy: locked.controls.policy });
    const patchId = (
      firstOfType(events, "patch.requested") ??
      firstOfType(events, "patch.clarified") ??
      firstOfType(events, "patch.applied")
    )?.data.patch_id;
    if (patchId !== undefined) await draftIfNoModel(context, locked, patchId);
    return {
      escalation: escalationView(locked.run, id),
      patch: patchId === undefined ? null : patchView(locked.run, patchId),
    };
  });
}
