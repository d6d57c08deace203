import clsx from "clsx";
import { useEffect, useMemo, useRef, type ReactNode } from "react";
import { atPointer, sameJson } from "@/lib/core/json";
import type { StepChange } from "@/lib/core/patch/patch";
import { referencesIn } from "@/lib/core/plan/references";
import { listOf } from "@/lib/core/text";
import { titleOf } from "../plan-graph/graph-step";
import { Badge } from "../ui/badge";
import { CHANGE, LIVE_ATTEMPT } from "../ui/looks";
import { Batched } from "../ui/section";
import { CallCard } from "../values/call";
import { Line, Text } from "../values/text";
import { fieldChanges } from "./field-changes";
import { ValueDiff } from "./value-diff";

/** A call that moves money or deletes, and that will run if the patch is applied. */
export function isGrave(change: StepChange): boolean {
  return (change.effect === "financial" || change.effect === "delete") && willRun(change);
}

function willRun({ after, status_after }: StepChange): boolean {
  return after?.tool !== undefined && status_after !== "skipped" && status_after !== "succeeded";
}

export function ResolvedCall({ change }: { change: StepChange }): ReactNode {
  const { after, effect, resolved_args } = change;
  if (after?.tool === undefined) return null;
  const args = resolved_args ?? after.args;
  const references = referencesIn(after.args);
  const unknown = references.filter(({ at }) => sameJson(atPointer(args, at), atPointer(after.args, at)));
  const sources = references
    .filter((reference) => !unknown.includes(reference))
    .map(({ at, from, path }) => ({ at, path, step_id: from.join(" or ") }));
  return (
    <div className="space-y-1">
      <CallCard call={{ tool: after.tool, effect, args, sources }} />
      {resolved_args && unknown.length > 0 && (
        <p className={clsx("text-xs", isGrave(change) ? "font-medium text-warn" : "text-muted")}>
          <Text>{`Not known yet: ${listOf(unknown.map(({ at }) => at.slice(1) || "the arguments"))}. The output of ${listOf([...new Set(unknown.flatMap(({ from }) => from))])} will decide.`}</Text>
        </p>
      )}
    </div>
  );
}

interface StepChangeCardProps {
  change: StepChange;
  open: boolean;
  selected: boolean;
  /** Makes its title a button, which finds the step on the graph and shows its call. */
  onSelect?: () => void;
}

export function StepChangeCard({ change, open, selected, onSelect }: StepChangeCardProps): ReactNode {
  const { before, after, reason, running } = change;
  const definition = after ?? before;
  const title = <Line>{definition ? titleOf(definition, open) : change.step_id}</Line>;
  const fields = useMemo(() => (before && after ? fieldChanges(before, after) : []), [before, after]);
  const showsCall = willRun(change) && (change.change !== "affected" || isGrave(change) || selected);
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) card.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  return (
    <li ref={card} className={clsx("space-y-2.5 px-3 py-2.5", selected && "shadow-[inset_2px_0_var(--color-accent)]")}>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="mr-auto min-w-0 font-medium wrap-anywhere">
          {onSelect ? (
            <button
              type="button"
              aria-pressed={selected}
              onClick={onSelect}
              className="min-h-6 text-left hover:underline"
            >
              {title}
            </button>
          ) : (
            title
          )}
        </span>
        {running && <Badge look={LIVE_ATTEMPT[running]} />}
        <Badge look={CHANGE[change.change]} />
      </div>
      {reason && (
        <p className="-mt-1.5 text-muted">
          <Text>{reason}</Text>
        </p>
      )}
      {fields.length > 0 && (
        <ul aria-label="Changed fields" className="space-y-2">
          <Batched items={fields}>
            {({ path, ...sides }, index) => (
              <li key={index} className="space-y-0.5">
                <code className="text-xs text-muted">
                  <Text>{path.join(".")}</Text>
                </code>
                <ValueDiff {...sides} />
              </li>
            )}
          </Batched>
        </ul>
      )}
      {change.output !== undefined && <ValueDiff before={undefined} after={change.output} />}
      {!before && after && after.depends_on.length > 0 && (
        <p className="text-xs text-muted">
          Runs after <Line>{listOf(after.depends_on)}</Line>
        </p>
      )}
      {showsCall && (
        <div className="space-y-0.5">
          <p className="text-xs text-muted">
            {after?.requires_approval ? "Will ask for approval, then call" : "Will call"}
          </p>
          <ResolvedCall change={change} />
        </div>
      )}
    </li>
  );
}
