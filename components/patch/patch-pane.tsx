import type { ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { useLive } from "../api/queries";
import { RunLink } from "../run/run-link";
import { Loading } from "../ui/loading";
import { Pane } from "../ui/pane";
import { isOpen } from "./approval";
import { PatchBody } from "./patch-body";
import { PatchControls } from "./patch-controls";
import { useWhatIsStuck } from "./use-what-is-stuck";

interface PatchPaneProps {
  id: string;
  /** Set where the page already names the run. */
  inRun?: boolean;
  onDecided?: () => void;
}

export function PatchPane({ id, inRun, onDecided }: PatchPaneProps): ReactNode {
  const { actor } = useMe();
  const query = useLive<PatchView>(`/patches/${encodeURIComponent(id)}`);
  const patch = query.data;
  const stuck = useWhatIsStuck(patch);
  if (!patch) return <Loading query={query} />;
  return (
    <Pane
      label="Patch"
      controls={isOpen(patch) && mayDecide(actor) && <PatchControls patch={patch} onDecided={onDecided} />}
    >
      {!inRun && (
        <div className="mb-1">
          <RunLink id={patch.run_id} goal={patch.goal} />
        </div>
      )}
      <PatchBody patch={patch} stuck={stuck} />
    </Pane>
  );
}
