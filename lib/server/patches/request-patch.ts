import type { PatchView } from "../../contract/patches";
import { holdsMask } from "../../core/mask";
import { refuseMask, unmaskOperations } from "../../core/mask/restore";
import type { Operation } from "../../core/patch/operation";
import type { Override } from "../../core/patch/override";
import { invalid } from "../../core/refusal";
import { firstOfType } from "../../core/run/events";
import type { Context } from "../http/route";
import { LockedRun, type Order } from "../runs/locked-run";
import { draftIfNoModel } from "./draft-patch";
import { patchView } from "./views";

export function requestOverride(context: Context, runId: string, override: Override): Promise<PatchView> {
  const { model, limits } = context.settings;
  refuseLongText(context, { instruction: override.instruction, notes: override.notes });
  if (!override.operations) refuseMaskedSentence(context, "instruction", override.instruction);
  const drafter = model ? "model" : "rules";
  return requestPatch(context, runId, { type: "override", override, drafter, maxSteps: limits.steps });
}

export function revisePlan(context: Context, runId: string, operations: Operation[]): Promise<PatchView> {
  return requestPatch(context, runId, { type: "revise", operations, maxSteps: context.settings.limits.steps });
}

function requestPatch(context: Context, runId: string, order: Order): Promise<PatchView> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId, { plan: true });
    const patchId =
      firstOfType(await locked.execute(await unmasked(locked, order)), "patch.requested")?.data.patch_id ?? "";
    await draftIfNoModel(context, locked, patchId);
    return patchView(locked.run, patchId);
  });
}

async function unmasked(locked: LockedRun, order: Order): Promise<Order> {
  if (order.type !== "override" || !holdsMask(order.override.operations)) return order;
  const { override } = order;
  const secrets = await locked.secrets();
  const operations = await locked.read((run) => unmaskOperations(override.operations ?? [], run, secrets));
  return { ...order, override: { ...override, operations } };
}

/** The command set would take a mask for the value to set. A model's draft is checked for masks when it comes. */
export function refuseMaskedSentence({ settings }: Context, field: string, sentence = ""): void {
  if (!settings.model) refuseMask(sentence, [field]);
}

/** Holds the fields that go into a prompt as a person's words to the limit on an instruction. */
export function refuseLongText({ settings }: Context, fields: Record<string, string | undefined>): void {
  const limit = settings.limits.instructionLength;
  const code = "instruction_too_long";
  const faults = Object.entries(fields).flatMap(([field, text = ""]) => {
    const length = text.length > limit ? Array.from(text).length : 0;
    const message = `The ${field} has ${length.toLocaleString("en")} characters, and the limit is ${limit.toLocaleString("en")}`;
    return length > limit ? [{ code, path: `/${field}`, message }] : [];
  });
  if (faults.length > 0) throw invalid(code, faults);
}
