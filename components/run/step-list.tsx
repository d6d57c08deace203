import clsx from "clsx";
import type { ReactNode } from "react";
import { titleOf, type GraphStep } from "../plan-graph/graph-step";
import { SearchBox } from "../ui/fields";
import { Batched } from "../ui/section";
import { TEXT } from "../ui/tone";
import { useUrlState } from "../ui/use-url-state";
import { Line } from "../values/text";

interface StepListProps {
  steps: GraphStep[];
  open: boolean;
  selectedId: string | undefined;
  onSelect: (id: string) => void;
}

/** The plan without the drawing: for a phone, a screen reader, or finding one step among thousands. */
export function StepList({ steps, open, selectedId, onSelect }: StepListProps): ReactNode {
  const [{ q }, setUrl] = useUrlState("q");
  const found = steps.filter(({ definition: { id, title, tool }, caption }) =>
    [id, title, tool, caption].join(" ").toLowerCase().includes(q.toLowerCase()),
  );
  return (
    <>
      <div className="border-b px-4 py-2">
        <SearchBox
          label="Find a step by name, tool or state"
          shortcut="/"
          value={q}
          onChange={(q) => setUrl({ q })}
          className="max-w-sm"
        />
      </div>
      <ol aria-label="Steps" className="min-h-0 flex-1 overflow-y-auto">
        {found.length === 0 && <li className="p-4 text-muted">No step matches.</li>}
        <Batched items={found}>
          {({ definition, look, caption }) => (
            <li key={definition.id} className="border-b">
              <button
                type="button"
                aria-pressed={definition.id === selectedId}
                onClick={() => onSelect(definition.id)}
                className={clsx(
                  "flex w-full items-center gap-2.5 px-4 py-2 -outline-offset-2",
                  definition.id === selectedId ? "bg-accent-soft" : "hover:bg-canvas",
                )}
              >
                <look.icon className={TEXT[look.tone]} />
                <span className="truncate font-medium">
                  <Line>{titleOf(definition, open)}</Line>
                </span>
                <code className="truncate text-xs text-muted max-sm:hidden">
                  <Line>{definition.tool ?? "decision point"}</Line>
                </code>
                <span className={clsx("ml-auto shrink-0 text-xs", TEXT[look.tone])}>{caption}</span>
              </button>
            </li>
          )}
        </Batched>
      </ol>
    </>
  );
}
