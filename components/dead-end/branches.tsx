import { CircleDashed, CircleDot, CircleSlash, Signpost } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView, StepView } from "@/lib/contract/runs";
import type { Fork } from "@/lib/core/dead-end/recovery";
import { TakeBranchDialog } from "../run/step-dialogs";
import { StepLinks } from "../run/step-links";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { DEAD_END } from "../ui/looks";
import { Batched, Section } from "../ui/section";
import type { Look } from "../ui/tone";
import { Line, Text } from "../values/text";
import { deadBranches } from "./dead-branches";

const STATE: Record<Fork["branches"][number]["state"], Look> = {
  live: { label: "Live", tone: "accent", icon: CircleDot },
  untried: { label: "Not tried", tone: "neutral", icon: CircleDashed },
  tried: { label: "Tried", tone: "neutral", icon: CircleSlash },
};
const PROPOSED: Look = { label: "Proposed", tone: "accent", icon: Signpost };

interface BranchesProps {
  run: RunView;
  step: StepView;
  changeable: boolean;
  onPatch: (patch: PatchView) => void;
}

/** A decision point's branches, why any of them died, and the way to take another. */
export function Branches({ run, step, changeable, onPatch }: BranchesProps): ReactNode {
  const [wanted, setWanted] = useState<string | null>(null);
  const reached = step.status !== "dormant" && step.status !== "abandoned";
  const dead = deadBranches(run, run.backtracks);
  const mayTake = changeable && reached && run.override_id === null;
  return (
    <Section title="Branches">
      <ul aria-label="Branches" className="card divide-y">
        <Batched items={step.branches ?? []}>
          {(name) => {
            const live = reached && name === step.live_branch;
            const tried =
              step.tried_branches.includes(name) || (step.status === "abandoned" && name === step.live_branch);
            const death = live ? undefined : dead.get(name);
            return (
              <li key={name} className="space-y-1 px-3 py-2">
                <div className="flex flex-wrap items-center gap-2">
                  <code className="min-w-0 text-xs font-semibold">
                    <Line>{name}</Line>
                  </code>
                  <Badge look={death ? DEAD_END : STATE[live ? "live" : tried ? "tried" : "untried"]} />
                  {mayTake && !live && (
                    <Button className="ml-auto" onClick={() => setWanted(name)}>
                      Take this branch
                    </Button>
                  )}
                </div>
                {death && (
                  <p className="text-muted">
                    <Text>{death}</Text>
                  </p>
                )}
              </li>
            );
          }}
        </Batched>
      </ul>
      {wanted !== null && (
        <TakeBranchDialog run={run} step={step} branch={wanted} onPatch={onPatch} onClose={() => setWanted(null)} />
      )}
    </Section>
  );
}

interface TreeProps {
  run: RunView;
  forks: Fork[];
  dead: Map<string, string>;
  proposed: string | null;
  /** The branch whose decision points are listed; null for the plan itself. */
  within?: string | null;
}

/** The decision points as they stood at a dead end, each inside the branch that holds it. */
export function Tree({ within = null, ...tree }: TreeProps): ReactNode {
  const { run, forks, dead, proposed } = tree;
  const here = forks.filter((fork) => fork.in_branch === within);
  if (here.length === 0) return null;
  return (
    <ul
      aria-label={within === null ? "Decision points" : undefined}
      className={within === null ? "space-y-1.5" : "space-y-1.5 pl-3"}
    >
      <Batched items={here}>
        {({ step_id, branches }) => (
          <li key={step_id} className="space-y-1">
            <p>
              <StepLinks run={run} ids={[step_id]} />
            </p>
            <ul className="ml-1 space-y-1 border-l pl-3">
              <Batched items={branches}>
                {({ name, state }) => (
                  <li key={name} className="space-y-1">
                    <div className="flex items-center gap-2">
                      <code className="min-w-0 text-xs">
                        <Line>{name}</Line>
                      </code>
                      <Badge look={dead.has(name) ? DEAD_END : name === proposed ? PROPOSED : STATE[state]} />
                    </div>
                    <Tree {...tree} within={name} />
                  </li>
                )}
              </Batched>
            </ul>
          </li>
        )}
      </Batched>
    </ul>
  );
}
