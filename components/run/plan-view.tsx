import { Workflow } from "lucide-react";
import { useCallback, useMemo, useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView } from "@/lib/contract/runs";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { OverrideBox } from "../patch/override-box";
import { firstInFold } from "../plan-graph/folds";
import { GraphCanvas } from "../plan-graph/graph-canvas";
import { inTrouble } from "../plan-graph/graph-step";
import { inOrder } from "../plan-graph/links";
import { Outline } from "../plan-graph/outline";
import { search } from "../plan-graph/search";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { useKeys } from "../ui/use-keys";
import { useUrlState } from "../ui/use-url-state";
import { EditDialog, type Edit } from "./edit-dialog";
import { PlanToolbar } from "./plan-toolbar";
import { RunOverview } from "./run-overview";
import { StepMenu } from "./step-actions";
import { StepPanel } from "./step-panel";
import type { Plan } from "./use-plan";

/** The plan as a graph or an outline, the selected step beside it, and the ways to change it. */
export function PlanView({ run, plan, asOutline }: { run: RunView; plan: Plan; asOutline: boolean }): ReactNode {
  const { whole, folding, hover } = plan;
  const [url, setUrl] = useUrlState("step", "patch", "q");
  const [edit, setEdit] = useState<Edit | null>(null);
  const changeable = mayDecide(useMe().actor) && run.ended_at === null;
  const overrideId = run.override_id;
  const step = run.steps.find(({ id }) => id === url.step);
  const select = useCallback((id = "") => setUrl({ step: id }), [setUrl]);
  const showPatch = ({ id }: Pick<PatchView, "id">): void => setUrl({ patch: id }, "push");

  const found = useMemo(() => search(whole.steps, url.q), [whole, url.q]);
  const matches = useMemo(() => (url.q.trim() ? new Set(found) : undefined), [found, url.q]);
  const troubled = useMemo(() => whole.steps.filter(inTrouble).map(({ definition }) => definition.id), [whole]);
  // A search narrows the outline, and looks inside the folds.
  const picture = asOutline && matches ? whole : folding.shown;

  function move(by: number): void {
    const ids = inOrder(
      picture.steps.map(({ definition }) => definition.id),
      picture.links,
    ).filter((id) => firstInFold(id) === undefined && (!asOutline || !matches || matches.has(id)));
    // The address is ahead of what is drawn when a key repeats.
    const current = new URLSearchParams(location.search).get("step") ?? "";
    select(ids[Math.max(0, ids.indexOf(current) + by)] ?? current);
  }
  useKeys({
    j: { label: "Next step", group: "Move", repeats: true, run: () => move(1) },
    k: { label: "Previous step", group: "Move", repeats: true, run: () => move(-1) },
    Escape: step && { label: "Close the step", group: "Step", run: () => select() },
  });

  const shared = { picture, open: run.open, selectedId: step?.id, onSelect: select };
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto lg:grid lg:grid-cols-[minmax(0,1fr)_24rem] lg:grid-rows-[minmax(0,1fr)_auto] lg:overflow-hidden">
      {run.steps.length === 0 ? (
        <Empty icon={Workflow} title="No steps yet">
          <p>Each call that the agent makes will show here.</p>
        </Empty>
      ) : (
        <div className={asOutline ? "flex flex-col max-lg:max-h-[46dvh]" : "flex flex-col max-lg:h-[52dvh]"}>
          <PlanToolbar
            query={url.q}
            onQuery={(q) => setUrl({ q })}
            onFind={(q) => setUrl({ q, step: search(whole.steps, q)[0] ?? url.step })}
            found={found}
            troubled={troubled}
            folding={folding}
            selectedId={step?.id}
            onSelect={select}
          />
          <div className="flex min-h-0 flex-1 flex-col" {...hover}>
            {asOutline ? (
              <Outline {...shared} key={url.q} only={matches} onUnfold={folding.unfold} />
            ) : (
              <GraphCanvas
                {...shared}
                label="The plan"
                folding={folding}
                matches={matches}
                onLinkEdit={changeable && !run.open && overrideId === null ? setEdit : undefined}
                menu={changeable && step && <StepMenu run={run} step={step} onEdit={setEdit} />}
              />
            )}
          </div>
        </div>
      )}
      <section
        key={step?.id}
        aria-label={step ? "Step" : "About the run"}
        tabIndex={0}
        className="relative space-y-5 p-4 -outline-offset-2 max-lg:border-t lg:row-span-2 lg:overflow-y-auto lg:border-l"
      >
        {step ? (
          <StepPanel
            run={run}
            step={step}
            changeable={changeable}
            onEdit={setEdit}
            onPatch={showPatch}
            onClose={() => select()}
          />
        ) : (
          <RunOverview run={run} />
        )}
      </section>
      {overrideId ? (
        <div className="flex items-center justify-between gap-3 border-t bg-warn-soft px-4 py-3">
          <p className="font-medium">An open patch holds this run until it is applied or rejected.</p>
          <Button onClick={() => showPatch({ id: overrideId })}>Open the patch</Button>
        </div>
      ) : (
        changeable && (
          <div className="border-t px-4 py-3">
            <OverrideBox runId={run.id} stepId={step?.id ?? null} onStarted={showPatch} />
          </div>
        )
      )}
      {edit && <EditDialog edit={edit} run={run} onPatch={showPatch} onClose={() => setEdit(null)} />}
    </div>
  );
}
