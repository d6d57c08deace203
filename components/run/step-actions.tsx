import { ArrowUpDown, Pencil, Plus, RotateCcw, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { RollBack } from "../check/roll-back";
import { Button } from "../ui/button";
import { useKeys } from "../ui/use-keys";
import {
  EditDialog,
  InsertDialog,
  RedoDialog,
  RejectDialog,
  ReorderDialog,
  type StepDialogProps,
} from "./step-dialogs";

const ACTIONS = [
  { label: "Edit arguments", key: "e", icon: Pencil, Dialog: EditDialog },
  { label: "Reject", key: "x", icon: X, Dialog: RejectDialog },
  { label: "Redo", key: "r", icon: RotateCcw, Dialog: RedoDialog },
  { label: "Insert", key: "n", icon: Plus, Dialog: InsertDialog },
  { label: "Reorder", key: "m", icon: ArrowUpDown, Dialog: ReorderDialog },
];

/** Each of these proposes a patch. Nothing changes until its diff is approved. */
export function StepActions({ run, step, onPatch }: Omit<StepDialogProps, "onClose">): ReactNode {
  const [chosen, setChosen] = useState<(typeof ACTIONS)[number] | null>(null);
  const offered = ACTIONS.filter(({ Dialog }) => {
    if (run.override_id !== null) return false;
    // In an open run the agent picks the calls, so only one that waits can be changed.
    if (run.open)
      return (
        (Dialog === EditDialog || Dialog === RejectDialog) && (step.escalation_id !== null || step.status === "pending")
      );
    if (Dialog === RedoDialog) return step.status === "succeeded" || step.status === "failed";
    return Dialog !== EditDialog || step.tool !== undefined;
  });
  useKeys(Object.fromEntries(offered.map((action) => [action.key, () => setChosen(action)])));
  return (
    <div role="group" aria-label="Change this step" className="flex flex-wrap gap-1.5 empty:hidden">
      {offered.map((action) => (
        <Button key={action.key} icon={action.icon} shortcut={action.key} onClick={() => setChosen(action)}>
          {action.label}
        </Button>
      ))}
      <RollBack run={run} stepId={step.id} onPatch={onPatch} />
      {chosen && <chosen.Dialog run={run} step={step} onPatch={onPatch} onClose={() => setChosen(null)} />}
    </div>
  );
}
