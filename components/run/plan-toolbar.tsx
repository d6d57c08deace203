import { ChevronDown, ChevronUp, ChevronsDownUp, TriangleAlert, ChevronsUpDown } from "lucide-react";
import type { ReactNode } from "react";
import type { Folding } from "../plan-graph/use-folding";
import { Button } from "../ui/button";
import { SearchBox } from "../ui/fields";
import { useKeys } from "../ui/use-keys";

interface PlanToolbarProps {
  query: string;
  onQuery: (query: string) => void;
  /** Enter was pressed, perhaps before the box has reported this query. */
  onFind: (query: string) => void;
  found: string[];
  troubled: string[];
  folding: Folding;
  selectedId: string | undefined;
  onSelect: (id: string | undefined) => void;
}

export function PlanToolbar(props: PlanToolbarProps): ReactNode {
  const { query, onQuery, onFind, found, troubled, folding, selectedId, onSelect } = props;
  const { canFold, foldAll, unfoldAll } = folding;
  const [anyFound, anyTrouble, anyFolded] = [found.length > 0, troubled.length > 0, folding.folds.length > 0];
  const cycle = (ids: string[], by: 1 | -1) => () => {
    const at = ids.indexOf(selectedId ?? "");
    onSelect(ids.at(at === -1 ? Math.min(0, by) : (at + by) % ids.length));
  };
  const [next, previous, trouble] = [cycle(found, 1), cycle(found, -1), cycle(troubled, 1)];
  useKeys({
    "]": anyFound && { label: "Next match", group: "Find", repeats: true, run: next },
    "[": anyFound && { label: "Previous match", group: "Find", repeats: true, run: previous },
    t: anyTrouble && { label: "Go to the next trouble", group: "Find", run: trouble },
    f: canFold && { label: "Fold finished steps", group: "Graph", run: foldAll },
    F: anyFolded && { label: "Unfold all", group: "Graph", run: unfoldAll },
  });
  const place = found.indexOf(selectedId ?? "") + 1;
  const total = found.length.toLocaleString("en");

  return (
    <div
      role="group"
      aria-label="Find and fold"
      className="flex shrink-0 flex-wrap items-center gap-1 border-b px-3 py-1.5"
    >
      <div
        className="min-w-24 flex-1 basis-0 sm:max-w-64"
        onKeyDown={({ key, target, nativeEvent }) => {
          if (key === "Enter" && !nativeEvent.isComposing) onFind((target as HTMLInputElement).value);
        }}
      >
        <SearchBox label="Find a step" shortcut="/" value={query} onChange={onQuery} />
      </div>
      <div className={query ? "flex items-center max-sm:order-last max-sm:w-full" : "sr-only"}>
        <span role="status" className="min-w-20 px-1.5 text-xs text-muted tabular-nums max-sm:flex-1">
          {query &&
            (!anyFound ? "No match" : place > 0 ? `${place.toLocaleString("en")} of ${total}` : `${total} found`)}
        </span>
        {query && (
          <>
            <Button
              variant="ghost"
              icon={ChevronUp}
              aria-label="Previous match"
              title="Previous match ([)"
              disabled={!anyFound}
              onClick={previous}
            />
            <Button
              variant="ghost"
              icon={ChevronDown}
              aria-label="Next match"
              title="Next match (])"
              disabled={!anyFound}
              onClick={next}
            />
          </>
        )}
      </div>
      <div className="ml-auto flex items-center">
        {anyTrouble && (
          <Button
            variant="ghost"
            icon={TriangleAlert}
            shortcut="t"
            title="Go to the next trouble"
            className="text-warn!"
            onClick={trouble}
          >
            {troubled.length.toLocaleString("en")} in trouble
          </Button>
        )}
        <Button
          variant="ghost"
          icon={ChevronsDownUp}
          aria-label="Fold finished steps"
          title="Fold finished steps (F)"
          disabled={!canFold}
          onClick={foldAll}
        >
          <span className="max-xl:hidden">Fold</span>
        </Button>
        <Button
          variant="ghost"
          icon={ChevronsUpDown}
          aria-label="Unfold all"
          title="Unfold all (Shift+F)"
          disabled={!anyFolded}
          onClick={unfoldAll}
        >
          <span className="max-xl:hidden">Unfold</span>
        </Button>
      </div>
    </div>
  );
}
