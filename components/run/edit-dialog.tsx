import { useState, type ReactNode } from "react";
import type { LinkEdit } from "../plan-graph/link-editing";
import { InsertDialog } from "./insert-dialog";
import { RelinkDialog, ReorderDialog } from "./link-dialogs";
import type { StepDialogProps } from "./proposal";
import { ArgumentsDialog, RedoDialog, RejectDialog } from "./step-dialogs";

const STEP_DIALOGS = {
  arguments: ArgumentsDialog,
  reject: RejectDialog,
  redo: RedoDialog,
  insert: InsertDialog,
  reorder: ReorderDialog,
};
export type StepEditKind = keyof typeof STEP_DIALOGS;

/** A change that a person has begun, on the graph or beside it. */
export type Edit = LinkEdit | { kind: StepEditKind; stepId: string };

export function EditDialog({ edit, ...rest }: Omit<StepDialogProps, "step"> & { edit: Edit }): ReactNode {
  const id = "stepId" in edit ? edit.stepId : edit.kind === "split" ? edit.link.to : (edit.add ?? edit.remove)?.to;
  const live = rest.run.steps.find((each) => each.id === id);
  // If another patch removes the step, what was typed stays, and sending it says what is wrong.
  const [opened] = useState(live);
  const step = live ?? opened;
  if (!step) return null;
  if (edit.kind === "relink") return <RelinkDialog {...rest} step={step} remove={edit.remove} add={edit.add} />;
  if (edit.kind === "split") return <InsertDialog {...rest} step={step} from={edit.link.from} />;
  const Dialog = STEP_DIALOGS[edit.kind];
  return <Dialog {...rest} step={step} />;
}
