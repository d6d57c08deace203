import type { z } from "zod";
import type { BulkItem, RepeatedPatches, repeatPatchBody } from "../../contract/incidents";
import { refuseUnavailable } from "../../core/escalation/claim";
import type { Escalation } from "../../core/escalation/escalation";
import { parseJson } from "../../core/json";
import type { Patch } from "../../core/patch/patch";
import { repeatedSentence, repeatPatch, type Pattern } from "../../core/patch/repeat-patch";
import { invalid, type Refusal } from "../../core/refusal";
import { firstOfType } from "../../core/run/events";
import { get } from "../../core/run/lookup";
import type { Context } from "../http/route";
import { patchView } from "../patches/views";
import { runOf, type LockedRun } from "../runs/locked-run";
import { readRun } from "../runs/store/load";
import { inBulk } from "./in-bulk";
import { memberOf, membersOf } from "./members";

type Proposal = RepeatedPatches["patches"][number];

/** Proposes to each run of an incident what one patch did, or proposes, for an escalation with the same cause. */
export async function repeatForIncident(
  context: Context,
  fingerprint: string,
  body: z.infer<typeof repeatPatchBody>,
): Promise<RepeatedPatches> {
  const { patch, pattern } = await readPattern(context, fingerprint, body.patch_id);
  const { items, remaining } = await membersOf(context.database, fingerprint, body.items);

  async function propose(locked: LockedRun, own: BulkItem[]): Promise<Proposal> {
    const members = own.map(({ id }) => memberOf(locked.run, fingerprint, id));
    for (const member of members) refuseUnavailable(member, context.actor);
    let patchId = patch.id;
    if (locked.run.head.override_id !== patch.id) {
      const override = {
        type: patch.type ?? "REDIRECTION",
        step_id: members[0]?.step_id ?? undefined,
        instruction: repeatedSentence(patch.instruction, pattern, locked.run, members),
        notes: `Repeats the patch ${patch.id}.`,
        operations: repeatPatch(pattern, locked.run, members),
      };
      const events = await locked.execute({
        type: "override",
        override,
        drafter: "person",
        maxSteps: context.settings.limits.steps,
      });
      patchId = firstOfType(events, "patch.requested")?.data.patch_id ?? "";
    }
    const { impact_assessment, revised_plan, ...proposal } = await locked.read((run) => patchView(run, patchId));
    return proposal;
  }

  const { done, failed } = await inBulk<Proposal>(
    context,
    items,
    (escalations) => ({ escalations, plan: true }),
    (locked, own, tryTo) => tryTo(own, () => propose(locked, own)),
  );
  return { patches: done, failed, remaining };
}

async function readPattern(
  { database, actor }: Context,
  fingerprint: string,
  id: string,
): Promise<{ patch: Patch; pattern: Pattern }> {
  const runId = runOf("patch", id);
  const patch = get((await readRun(database, actor, runId, { patches: [id] })).run, "patches", id);
  if (patch.origin !== "override" || !patch.assessment)
    throw unusable("Only an override with a proposal can be repeated");
  const rows = await database.prisma.escalation.findMany({
    where: { runId, fingerprint },
    select: { state: true },
    orderBy: { createdAt: "asc" },
  });
  const troubled = rows.map(({ state }) => parseJson<Escalation>(state));
  if (troubled.length === 0) throw unusable("The patch's run never had an escalation with this cause");
  const { diff } = patch.assessment;
  const touched = [
    patch.step_id,
    ...patch.patch_operations.map((operation) => operation.target_step_id),
    ...diff.steps.map(({ step_id }) => step_id),
  ];
  const stepId = touched.find((each) => each && troubled.some(({ step_id }) => step_id === each)) ?? null;
  // The call as it was before the patch: the changed one may have met the same trouble since.
  const earlier = troubled.filter((each) => each.created_at <= patch.created_at);
  const args = (earlier.findLast(({ step_id }) => step_id === stepId) ?? earlier.at(-1))?.call?.args ?? {};
  return { patch, pattern: { operations: patch.patch_operations, diff, stepId, args } };
}

function unusable(message: string): Refusal {
  return invalid("not_a_precedent", [{ code: "not_a_precedent", path: "/patch_id", message }]);
}
