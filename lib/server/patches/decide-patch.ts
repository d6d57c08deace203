import type { z } from "zod";
import type { approveBody, PatchView } from "../../contract/patches";
import { staleRefusal } from "../../core/patch/approval";
import type { SqlTx } from "../database/database";
import type { Context } from "../http/route";
import { LockedRun, runOf, type Order } from "../runs/locked-run";
import { draftIfNoModel } from "./draft-patch";
import { refuseLongText, refuseMaskedSentence } from "./request-patch";
import { patchView } from "./views";

type PatchOrder = Extract<Order, { type: "clarify" | "refresh" | "reject" | "approve" }>;

export async function approvePatch(
  context: Context,
  patchId: string,
  body: z.infer<typeof approveBody>,
): Promise<PatchView> {
  const order: PatchOrder = { type: "approve", patchId, approval: { digest: body.digest, note: body.note ?? null } };
  const patch = await context.commitDirect((tx) => execute(tx, context, order), {
    final: ({ status }) => status === "applied",
  });
  // Refused only now, so that the finding that it has gone stale is committed.
  if (patch.status === "stale") throw staleRefusal(patch);
  return patch;
}

export function changePatch(context: Context, order: Exclude<PatchOrder, { type: "approve" }>): Promise<PatchView> {
  if (order.type === "clarify") {
    refuseLongText(context, { answer: order.answer });
    refuseMaskedSentence(context, "answer", order.answer);
  }
  return context.commitDirect((tx) => execute(tx, context, order));
}

async function execute(tx: SqlTx, context: Context, order: PatchOrder): Promise<PatchView> {
  const { patchId } = order;
  const locked = await LockedRun.open(tx, context, runOf("patch", patchId), { plan: true, patches: [patchId] });
  await locked.execute(order);
  await draftIfNoModel(context, locked, patchId);
  return patchView(locked.run, patchId);
}
