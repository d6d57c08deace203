import clsx from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { Colleague } from "@/lib/contract/team";
import { useLive } from "../api/queries";
import { labelsOf } from "../ui/fields";
import { REASON, URGENCY } from "../ui/looks";
import { CutLine } from "../values/text";
import { FILTER_TITLES } from "./filter-picker";
import { NO_FILTERS, NO_TAB, tabOf, TABS, useFilters, type FilterName } from "./filters";

export function Tabs(): ReactNode {
  const [filters, setFilters] = useFilters();
  const current = tabOf(filters);
  return (
    <div
      role="group"
      aria-label="Show"
      className="mr-auto flex gap-0.5 overflow-x-auto max-xl:order-last max-xl:w-full max-sm:-mx-2 max-sm:w-auto max-sm:basis-[calc(100%+1rem)] max-sm:gap-0"
    >
      {Object.entries(TABS).map(([name, tab]) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === current}
          onClick={() => setFilters(tab, "push")}
          className={clsx(
            "h-7 rounded-md px-2.5 font-medium -outline-offset-2 max-sm:flex-auto max-sm:px-1.5 max-sm:text-xs pointer-coarse:h-9",
            name === current ? "bg-subtle" : "text-muted hover:text-ink",
          )}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

/** The filters in force that neither a tab nor the search box shows. */
export function FilterChips(): ReactNode {
  const [filters, setFilters] = useFilters();
  const inTab = tabOf(filters) !== undefined;
  const names = (Object.keys(filters) as FilterName[]).filter(
    (name) => filters[name] && name !== "q" && !(inTab && name in NO_TAB),
  );
  const people = useLive<Page<Colleague>>(names.includes("claimed_by") ? "/people" : null, { limit: 1000 }).data?.data;
  if (names.length === 0) return null;

  const words = new Map([
    ...Object.entries({ ...REASON, ...labelsOf(URGENCY), true: "yes", false: "no" }),
    ...(people ?? []).map(({ id, name }) => [id, name] as const),
  ]);
  const textOf = (name: FilterName): string =>
    name === "tool"
      ? filters.tool
      : filters[name]
          .split(",")
          .map((value) => words.get(value) ?? value)
          .join(" or ");
  return (
    <div role="group" aria-label="Filters" className="flex flex-wrap items-center gap-1.5 border-b px-4 py-1.5 text-xs">
      {names.map((name) => (
        <button
          key={name}
          type="button"
          title="Remove this filter"
          onClick={() => setFilters({ [name]: "" }, "push")}
          className="flex h-6 max-w-full items-center gap-1.5 rounded-md border bg-canvas px-2 hover:bg-subtle"
        >
          <span className="shrink-0 text-muted">{FILTER_TITLES[name]}</span>{" "}
          <CutLine className="max-w-80 font-medium">{textOf(name)}</CutLine>
          <X role="img" aria-label="Remove" className="size-3 text-muted" />
        </button>
      ))}
      <button
        type="button"
        className="h-6 px-1.5 text-muted hover:text-ink"
        onClick={() => setFilters(NO_FILTERS, "push")}
      >
        Clear all
      </button>
    </div>
  );
}
