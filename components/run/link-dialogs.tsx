import { useState, type ReactNode } from "react";
import { sourcesOf } from "@/lib/core/plan/references";
import { titleOf } from "../plan-graph/graph-step";
import type { Ends } from "../plan-graph/links";
import { SearchBox } from "../ui/fields";
import { Batched } from "../ui/section";
import { CutLine } from "../values/text";
import { named, Proposal, type StepDialogProps } from "./proposal";
import { relink, reorder } from "./step-operations";

/** Confirms a link that was drawn, taken away or moved on the graph. */
export function RelinkDialog({ remove, add, ...props }: StepDialogProps & { remove?: Ends; add?: Ends }): ReactNode {
  const { run } = props;
  const sentences = [
    remove && `${named(run, remove.to)} no longer waits for ${named(run, remove.from)}.`,
    add && `${named(run, add.to)} waits for ${named(run, add.from)}.`,
    ...run.steps
      .filter(({ id, status }) => status === "succeeded" && (id === remove?.to || id === add?.to))
      .map(({ id }) => `${named(run, id)} has finished, so it runs again.`),
  ];
  return (
    <Proposal
      {...props}
      ready
      verb={!add ? "Remove a link to" : remove ? "Move a link to" : "Add a link to"}
      description={sentences.filter(Boolean).join(" ")}
      operations={() => relink(run, { remove, add })}
    />
  );
}

export function ReorderDialog(props: StepDialogProps): ReactNode {
  const { run, step } = props;
  const [waitsFor, setWaitsFor] = useState(step.depends_on);
  const [search, setSearch] = useState("");
  const reads = new Set(sourcesOf(step.args));
  const others = run.steps.filter(
    (other) => other.id !== step.id && `${other.id} ${other.title}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <Proposal
      {...props}
      verb="Reorder"
      description="Tick the steps that must finish before this one."
      operations={() => reorder(step, waitsFor)}
    >
      {run.steps.length > 10 && <SearchBox label="Find a step" value={search} onChange={setSearch} />}
      <ul aria-label="Runs after" className="card max-h-72 divide-y overflow-y-auto">
        <Batched items={others}>
          {(other) => (
            <li key={other.id}>
              <label className="flex items-center gap-2.5 px-3 py-2">
                <input
                  type="checkbox"
                  className="size-4 shrink-0"
                  disabled={reads.has(other.id)}
                  checked={reads.has(other.id) || waitsFor.includes(other.id)}
                  onChange={(event) =>
                    setWaitsFor(
                      event.target.checked ? [...waitsFor, other.id] : waitsFor.filter((id) => id !== other.id),
                    )
                  }
                />
                <CutLine>{titleOf(other)}</CutLine>
                {reads.has(other.id) && (
                  <span className="ml-auto shrink-0 text-xs text-muted">Its output is needed</span>
                )}
              </label>
            </li>
          )}
        </Batched>
      </ul>
    </Proposal>
  );
}
