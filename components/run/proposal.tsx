import type { ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView, StepView } from "@/lib/contract/runs";
import type { Operation, OverrideType } from "@/lib/core/patch/operation";
import { clip } from "@/lib/core/text";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { titleOf } from "../plan-graph/graph-step";
import { NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { useDraft } from "../ui/use-draft";

export interface StepDialogProps {
  run: RunView;
  step: StepView;
  onPatch: (patch: PatchView) => void;
  onClose: () => void;
}

interface ProposalProps extends StepDialogProps {
  verb: string;
  description: string;
  type?: OverrideType;
  /** It asks for nothing, so Enter sends it. */
  ready?: boolean;
  /** Null while the form has faults. */
  operations: () => Operation[] | null;
  children?: ReactNode;
}

/** A dialog that turns its form into operations, and those into a patch with a diff to approve. */
export function Proposal({
  run,
  step,
  onPatch,
  onClose,
  verb,
  description,
  type = "REDIRECTION",
  ready,
  operations,
  children,
}: ProposalProps): ReactNode {
  const [reason, setReason] = useDraft(`reason/${run.id}/${step.id}/${verb}`);
  const propose = useAction(
    (list: Operation[]) =>
      post<PatchView>(`/runs/${run.id}/overrides`, {
        type,
        step_id: step.id,
        operations: list.map((operation) => ({ ...operation, reason: reason || undefined })),
      }),
    (patch) => {
      setReason("");
      onPatch(patch);
    },
  );
  function submit(): void {
    const list = operations();
    if (list) propose.mutate(list);
  }
  return (
    <FormDialog
      title={`${verb} ${named(run, step.id)}`}
      description={`${description} Nothing changes until the diff is approved.`}
      submitLabel="Show the diff"
      ready={ready}
      action={propose}
      onSubmit={submit}
      onClose={() => {
        setReason("");
        onClose();
      }}
    >
      {children}
      <NoteField label="Reason" value={reason} onChange={setReason} />
    </FormDialog>
  );
}

/** A step's title in quotes, isolated so that right-to-left text does not turn the sentence around it. */
export function named(run: RunView, id: string): string {
  const step = run.steps.find((each) => each.id === id);
  return `“\u2068${clip(step ? titleOf(step, run.open) : id, 60)}\u2069”`;
}
