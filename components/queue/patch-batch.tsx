import { Lock, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { BulkAnswer, RepeatedPatches } from "@/lib/contract/incidents";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { isAuthor, whyNotApprove } from "../patch/approval";
import { SideEffects } from "../patch/side-effects";
import { isGrave, StepChangeCard } from "../patch/step-change";
import { ValueDiff } from "../patch/value-diff";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Confirmation, NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { RISK } from "../ui/looks";
import { Batched } from "../ui/section";
import { useDraft } from "../ui/use-draft";
import { CutLine, Text } from "../values/text";
import { groupsOf, shapeOf } from "./alike";
import { CallList } from "./call-list";
import { Misfits, type NamedMisfit } from "./misfits";

export type BatchPatch = RepeatedPatches["patches"][number];

interface PatchBatchProps {
  /** Proposed patches, as they are to be confirmed. */
  patches: BatchPatch[];
  /** Escalations for which no patch could be made. */
  misfits: NamedMisfit[];
  onDone: (verb: "approve" | "reject", answer: BulkAnswer) => void;
  /** The patches stay proposed. */
  onClose: () => void;
}

export function patchCount(amount: number): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? "patch" : "patches"}`;
}

/** Many patches in one decision, with one diff for each group that is alike. */
export function PatchBatchDialog({ patches, misfits, onDone, onClose }: PatchBatchProps): ReactNode {
  const me = useMe();
  const [note, setNote] = useDraft(`${patches[0]?.id}/batch`);
  const own = patches.every((patch) => isAuthor(patch, me));
  const approvable = patches.filter((patch) => whyNotApprove(patch, me) === null);
  const obstacle = patches.map((patch) => whyNotApprove(patch, me)).find(Boolean);
  const risky = approvable.some(({ requires_human_review }) => requires_human_review);

  const request = useAction(
    async (verb: "approve" | "reject") => {
      if (verb === "reject" && !own && !note.trim()) throw new Error("Give a reason in the note. The authors see it.");
      const items = (verb === "approve" ? approvable : patches).map(({ id, digest }) => ({ id, digest }));
      return post<BulkAnswer>(`/patches/${verb}`, { items, note: note || (verb === "reject" ? "Withdrawn" : null) });
    },
    (answer, verb) => {
      setNote("");
      onDone(verb, answer);
    },
  );

  return (
    <FormDialog
      wide
      title={`${patchCount(patches.length)} proposed`}
      description="Each was validated against its own run, and holds that run until it is approved or withdrawn."
      submitLabel={approvable.length > 0 ? `Approve ${patchCount(approvable.length)}` : "Leave them for a reviewer"}
      alternative={
        <Button
          icon={X}
          aria-disabled={request.isPending}
          onClick={() => request.isPending || request.mutate("reject")}
        >
          {own ? "Withdraw all" : "Reject all"}
        </Button>
      }
      action={request}
      onSubmit={() => (approvable.length > 0 ? request.mutate("approve") : onClose())}
      onClose={onClose}
    >
      <Diffs patches={patches} />
      {misfits.length > 0 && (
        <Misfits title={`It does not fit ${count(misfits.length, "escalation")}`} misfits={misfits} />
      )}
      {obstacle && (
        <p className="flex gap-2">
          <Lock className="mt-0.5 text-warn" />
          <span>
            <strong className="font-medium">
              A reviewer is needed for {patchCount(patches.length - approvable.length)}.
            </strong>{" "}
            {obstacle}
          </span>
        </p>
      )}
      {risky && <Confirmation>I have read the changes and every call, and I approve them all</Confirmation>}
      <NoteField value={note} onChange={setNote} />
    </FormDialog>
  );
}

const Diffs = memo(function Diffs({ patches }: { patches: BatchPatch[] }): ReactNode {
  return (
    <ul aria-label="Diffs" tabIndex={0} className="space-y-4 rounded-lg outline-offset-4">
      {groupsOf(patches, shapeOf).map((group) => (
        <Alike key={group[0].id} patches={group} />
      ))}
    </ul>
  );
});

function Alike({ patches }: { patches: [BatchPatch, ...BatchPatch[]] }): ReactNode {
  const [{ diff, risk }] = patches;
  if (!diff) return null;
  const graveCalls = patches.flatMap(({ goal, diff: own }) =>
    (own?.steps ?? []).filter(isGrave).map(({ after, effect, resolved_args }) => ({
      goal,
      call: { tool: after?.tool ?? "", effect, args: resolved_args ?? after?.args ?? {}, sources: [] },
    })),
  );
  return (
    <li className="space-y-2">
      <div className="flex items-center gap-2">
        <h3 className="shrink-0 font-semibold">
          {count(patches.length, "run")}
          {patches.length > 1 && " alike, such as"}
        </h3>
        <CutLine className="mr-auto text-muted">{patches[0].goal}</CutLine>
        {risk && <Badge look={RISK[risk]} />}
      </div>
      <ul aria-label="Changes" className="card divide-y overflow-hidden">
        {[diff.goal, diff.constraints].map(
          (sides, index) =>
            sides && (
              <li key={index} className="space-y-1.5 px-3 py-2.5">
                <p className="font-medium">{index === 0 ? "Goal" : "Constraints"}</p>
                <ValueDiff {...sides} />
              </li>
            ),
        )}
        {diff.guidance.map(({ text }, index) => (
          <li key={`told ${index}`} className="px-3 py-2.5">
            <span className="font-medium">The agent will be told:</span> <Text>{text}</Text>
          </li>
        ))}
        <Batched items={diff.steps.filter(({ change }) => change !== "affected")}>
          {(change) => <StepChangeCard key={change.step_id} change={change} open={false} selected={false} />}
        </Batched>
      </ul>
      {diff.side_effects.length > 0 && <SideEffects effects={diff.side_effects} />}
      {graveCalls.length > 0 && <p className="pt-1 text-xs font-medium text-muted">These calls will follow</p>}
      <CallList calls={graveCalls} />
    </li>
  );
}
