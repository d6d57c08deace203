import type { z } from "zod";
import type { BulkAnswer, BulkItem, resolveIncidentBody } from "../../contract/incidents";
import { get } from "../../core/run/lookup";
import { carryOutChoice } from "../escalations/resolve-escalation";
import type { Context } from "../http/route";
import type { LockedRun, Order } from "../runs/locked-run";
import type { Prefetch } from "../runs/store/load";
import { inBulk } from "./in-bulk";
import { memberOf, membersOf } from "./members";

type Members = BulkItem[] | null | undefined;

/** One action for every escalation of an incident. Each is validated and recorded by itself. */
export function resolveIncident(
  context: Context,
  id: string,
  body: z.infer<typeof resolveIncidentBody>,
): Promise<BulkAnswer> {
  const { items, ...choice } = body;
  // The other actions change the plan, and so read all of it.
  const plan = choice.action !== "approve" && choice.action !== "answer";
  return forEachMember(context, id, items, { plan }, async (locked, { id: escalationId, digest }) => {
    const patchId = await carryOutChoice(context, locked, escalationId, { ...choice, digest });
    return get(locked.run, "escalations", escalationId).resolution ? null : patchId;
  });
}

/** Claims, releases, assigns or snoozes every escalation of an incident. */
export function handleIncident(
  context: Context,
  id: string,
  items: Members,
  orderFor: (escalationId: string) => Order,
): Promise<BulkAnswer> {
  return forEachMember(context, id, items, {}, async (locked, item) => {
    await locked.execute(orderFor(item.id));
    return null;
  });
}

async function forEachMember(
  context: Context,
  fingerprint: string,
  named: Members,
  prefetch: Prefetch,
  act: (locked: LockedRun, item: BulkItem) => Promise<string | null>,
): Promise<BulkAnswer> {
  const { items, remaining } = await membersOf(context.database, fingerprint, named);
  const outcomes = await inBulk<BulkAnswer["done"][number]>(
    context,
    items,
    (escalations) => ({ ...prefetch, escalations }),
    async (locked, own, tryTo) => {
      const atFirst = locked.run;
      for (const item of own) {
        await tryTo([item], async () => {
          const { id, resolution } = memberOf(locked.run, fingerprint, item.id);
          // Deciding an earlier one of the same run, by aborting it for instance, can settle this one too.
          const settledWithAnother = resolution !== null && get(atFirst, "escalations", id).resolution === null;
          return { id, run_id: atFirst.head.id, awaiting_review: settledWithAnother ? null : await act(locked, item) };
        });
      }
    },
  );
  return { ...outcomes, remaining };
}
