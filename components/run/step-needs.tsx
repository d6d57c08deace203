import { Plus, Unlink } from "lucide-react";
import type { ReactNode } from "react";
import type { RunView, StepView } from "@/lib/contract/runs";
import { clip } from "@/lib/core/text";
import { titleOf } from "../plan-graph/graph-step";
import { readsOf } from "../plan-graph/links";
import { LookIcon } from "../ui/badge";
import { Button } from "../ui/button";
import { STEP_STATUS } from "../ui/looks";
import { Batched, Section } from "../ui/section";
import type { Edit } from "./edit-dialog";
import { StepLinks } from "./step-links";

interface StepNeedsProps {
  run: RunView;
  step: StepView;
  onEdit: ((edit: Edit) => void) | undefined;
}

/** The links into a step, with what the graph offers on each, for a keyboard or a finger. */
export function StepNeeds({ run, step, onEdit }: StepNeedsProps): ReactNode {
  const reads = new Set(readsOf(step));
  const ids = new Set([...reads, ...step.depends_on]);
  if (ids.size === 0) return null;
  return (
    <Section title="Runs after">
      <ul aria-label="Links into this step" className="card divide-y">
        <Batched items={run.steps.filter(({ id }) => ids.has(id))}>
          {(other) => {
            const link = { from: other.id, to: step.id };
            const name = clip(titleOf(other), 100);
            return (
              <li key={other.id} className="flex min-h-9 items-center gap-2 pr-0.5 pl-3">
                <LookIcon look={STEP_STATUS[other.status]} />
                <span className="min-w-0 flex-1 truncate">
                  <StepLinks run={run} ids={[other.id]} />
                </span>
                {reads.has(other.id) && <span className="shrink-0 pr-2 text-xs text-muted">Passes data</span>}
                {onEdit && !reads.has(other.id) && (
                  <Button
                    variant="ghost"
                    icon={Unlink}
                    aria-label={`Remove the link from ${name}`}
                    title="Remove this link"
                    onClick={() => onEdit({ kind: "relink", remove: link })}
                  />
                )}
                {onEdit && (
                  <Button
                    variant="ghost"
                    icon={Plus}
                    aria-label={`Insert a step on the link from ${name}`}
                    title="Insert a step on this link"
                    onClick={() => onEdit({ kind: "split", link })}
                  />
                )}
              </li>
            );
          }}
        </Batched>
      </ul>
    </Section>
  );
}
