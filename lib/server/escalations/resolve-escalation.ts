import type { z } from "zod";
import type { ResolveAnswer, resolveBody } from "../../contract/escalations";
import { holdsMask } from "../../core/mask";
import { refuseMask, unmaskOutput } from "../../core/mask/restore";
import { firstOfType } from "../../core/run/events";
import { get } from "../../core/run/lookup";
import type { Context } from "../http/route";
import { draftIfNoModel } from "../patches/draft-patch";
import { patchView } from "../patches/views";
import { LockedRun, runOf } from "../runs/locked-run";
import { escalationView } from "./views";

type Body = z.infer<typeof resolveBody>;

export function resolveEscalation(context: Context, id: string, body: Body): Promise<ResolveAnswer> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runOf("escalation", id), { escalations: [id] });
    const patchId = await carryOutChoice(context, locked, id, body);
    return {
      escalation: escalationView(locked.run, id),
      patch: patchId === null ? null : patchView(locked.run, patchId),
    };
  });
}

/** Returns the patch that the action made, applied or drafted again, if any. */
export async function carryOutChoice(
  context: Context,
  locked: LockedRun,
  id: string,
  body: Body,
): Promise<string | null> {
  const choice = { ...body, digest: body.digest ?? null, note: body.note ?? null };
  const { output = null, answer = null } = body;
  refuseMask(answer, ["answer"]);
  if (holdsMask(output)) {
    const secrets = await locked.secrets();
    choice.output = await locked.read((run) => unmaskOutput(output, run, get(run, "escalations", id).step_id, secrets));
  }
  const events = await locked.execute({ type: "resolve", escalationId: id, choice });
  const event =
    firstOfType(events, "patch.requested") ??
    firstOfType(events, "patch.clarified") ??
    firstOfType(events, "patch.applied");
  if (event) await draftIfNoModel(context, locked, event.data.patch_id);
  return event?.data.patch_id ?? null;
}
