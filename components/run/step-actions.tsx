import { ArrowUpDown, ChevronDown, Pencil, Plus, RotateCcw, X, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView, StepView } from "@/lib/contract/runs";
import { RollBack } from "../check/roll-back";
import { Button, Key } from "../ui/button";
import { Menu, MenuItem } from "../ui/menu";
import { useKeys } from "../ui/use-keys";
import type { Edit, StepEditKind } from "./edit-dialog";

const ACTIONS: { kind: StepEditKind; label: string; key: string; icon: LucideIcon }[] = [
  { kind: "arguments", label: "Edit arguments", key: "e", icon: Pencil },
  { kind: "reject", label: "Reject", key: "x", icon: X },
  { kind: "redo", label: "Redo", key: "r", icon: RotateCcw },
  { kind: "insert", label: "Insert", key: "n", icon: Plus },
  { kind: "reorder", label: "Reorder", key: "m", icon: ArrowUpDown },
];

interface StepActionsProps {
  run: RunView;
  step: StepView;
  onEdit: (edit: Edit) => void;
}

function offered({ run, step, onEdit }: StepActionsProps): ((typeof ACTIONS)[number] & { run: () => void })[] {
  return ACTIONS.filter(({ kind }) => {
    if (run.override_id !== null) return false;
    // In an open run the agent picks the calls, so only one that waits can be changed.
    if (run.open)
      return (kind === "arguments" || kind === "reject") && (step.escalation_id !== null || step.status === "pending");
    if (kind === "redo") return step.status === "succeeded" || step.status === "failed";
    return kind !== "arguments" || step.tool !== undefined;
  }).map((action) => ({ ...action, run: () => onEdit({ kind: action.kind, stepId: step.id }) }));
}

/** Each of these proposes a patch. Nothing changes until its diff is approved. */
export function StepActions(props: StepActionsProps & { onPatch: (patch: PatchView) => void }): ReactNode {
  const actions = offered(props);
  useKeys(Object.fromEntries(actions.map(({ key, label, run }) => [key, { label, group: "Step", run }])));
  return (
    <div role="group" aria-label="Change this step" className="flex flex-wrap gap-1.5 empty:hidden">
      {actions.map(({ key, label, icon, run }) => (
        <Button key={key} icon={icon} shortcut={key} onClick={run}>
          {label}
        </Button>
      ))}
      <RollBack run={props.run} stepId={props.step.id} onPatch={props.onPatch} />
    </div>
  );
}

/** The same actions, on the step's node. */
export function StepMenu(props: StepActionsProps): ReactNode {
  const actions = offered(props);
  if (actions.length === 0) return null;
  return (
    <Menu
      trigger={
        <Button className="nopan h-6! px-1.5! text-xs">
          Change <ChevronDown className="size-3" />
        </Button>
      }
    >
      {actions.map(({ key, label, icon: Icon, run }) => (
        <MenuItem key={key} onSelect={run}>
          <Icon className="size-3.5 text-muted" />
          <span className="flex-1">{label}</span>
          <Key name={key} />
        </MenuItem>
      ))}
    </Menu>
  );
}
