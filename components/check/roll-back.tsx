import { Undo2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView } from "@/lib/contract/runs";
import { RollBackDialog } from "../run/step-dialogs";
import { Button } from "../ui/button";
import { useKeys } from "../ui/use-keys";
import { doubtOn } from "./doubt";

interface RollBackProps {
  run: RunView;
  stepId: string | null;
  onPatch: (patch: PatchView) => void;
}

/** Offered for an output in doubt, while there is a plan to change. */
export function RollBack({ run, stepId, onPatch }: RollBackProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const changeable = !run.open && run.ended_at === null && run.override_id === null;
  const step = changeable ? run.steps.find((each) => each.id === stepId && doubtOn(each)) : undefined;
  useKeys({ u: step && { label: "Roll back", group: "Decide", run: () => setAsking(true) } });
  if (!step) return null;
  return (
    <>
      <Button
        icon={Undo2}
        shortcut="u"
        title="Undo the step and redo it, through a patch."
        onClick={() => setAsking(true)}
      >
        Roll back
      </Button>
      {asking && <RollBackDialog run={run} step={step} onPatch={onPatch} onClose={() => setAsking(false)} />}
    </>
  );
}
