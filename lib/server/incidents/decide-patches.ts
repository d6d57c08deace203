import type { z } from "zod";
import type { approvePatchesBody, BulkAnswer, BulkItem, rejectPatchesBody } from "../../contract/incidents";
import { staleRefusal } from "../../core/patch/approval";
import { get } from "../../core/run/lookup";
import type { Context } from "../http/route";
import type { LockedRun } from "../runs/locked-run";
import { inBulk } from "./in-bulk";

export function approvePatches(
  context: Context,
  { items, note }: z.infer<typeof approvePatchesBody>,
): Promise<BulkAnswer> {
  return forEachPatch(context, items, async (locked, { id, digest }) => {
    const approval = { digest: digest ?? "", note: note ?? null };
    await locked.execute({ type: "approve", patchId: id, approval });
    const patch = get(locked.run, "patches", id);
    if (patch.status === "stale") throw staleRefusal(patch);
  });
}

export function rejectPatches(
  context: Context,
  { items, note }: z.infer<typeof rejectPatchesBody>,
): Promise<BulkAnswer> {
  return forEachPatch(context, items, (locked, { id }) => locked.execute({ type: "reject", patchId: id, note }));
}

async function forEachPatch(
  context: Context,
  items: BulkItem[],
  act: (locked: LockedRun, item: BulkItem) => Promise<unknown>,
): Promise<BulkAnswer> {
  const outcomes = await inBulk<BulkAnswer["done"][number]>(
    context,
    items,
    (patches) => ({ patches, plan: true }),
    async (locked, own, tryTo) => {
      for (const item of own) {
        await tryTo([item], async () => {
          await act(locked, item);
          return { id: item.id, run_id: locked.run.head.id, awaiting_review: null };
        });
      }
    },
  );
  return { ...outcomes, remaining: 0 };
}
