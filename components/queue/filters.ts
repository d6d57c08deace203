import type { PatchSummary } from "@/lib/contract/patches";
import type { Params } from "../api/request";
import { useUrlState } from "../ui/use-url-state";

/** Each is a parameter of the page's address, under the name that the API gives it. */
export const NO_FILTERS = {
  q: "",
  queue: "",
  urgency: "",
  reason: "",
  tool: "",
  claimed_by: "",
  snoozed: "",
  overdue: "",
  status: "",
};
export type Filters = typeof NO_FILTERS;
export type FilterName = keyof Filters;
const NAMES = Object.keys(NO_FILTERS) as FilterName[];

/** The filters that the tabs stand for. */
export const NO_TAB = { claimed_by: "", snoozed: "", overdue: "", status: "" };
export const TABS: Record<string, typeof NO_TAB> = {
  Open: NO_TAB,
  Mine: { ...NO_TAB, claimed_by: "me" },
  Unclaimed: { ...NO_TAB, claimed_by: "nobody" },
  Overdue: { ...NO_TAB, overdue: "true" },
  Snoozed: { ...NO_TAB, snoozed: "true" },
  Resolved: { ...NO_TAB, status: "resolved" },
};

export function tabOf(filters: Filters): string | undefined {
  const names = Object.keys(NO_TAB) as (keyof typeof NO_TAB)[];
  return Object.entries(TABS).find(([, tab]) => names.every((name) => tab[name] === filters[name]))?.[0];
}

/** A change of filters also closes the open item, which may not be among the results. */
export function useFilters(): [Filters, (changes: Partial<Filters>, mode?: "push") => void] {
  const [{ escalation, incident, patch, ...filters }, setUrl] = useUrlState(
    ...NAMES,
    "escalation",
    "incident",
    "patch",
  );
  return [filters, (changes, mode) => setUrl({ ...changes, escalation: "", incident: "", patch: "" }, mode)];
}

/** What is snoozed stays out of sight unless it is asked for. */
export function paramsOf(filters: Filters): Params {
  return { ...filters, snoozed: filters.snoozed || (filters.status === "resolved" ? "" : "false") };
}

export function queryOf(filters: Filters): string {
  return new URLSearchParams(NAMES.filter((name) => filters[name]).map((name) => [name, filters[name]])).toString();
}

export function filtersIn(query: string): Filters {
  const params = new URLSearchParams(query);
  return Object.fromEntries(NAMES.map((name) => [name, params.get(name) ?? ""])) as Filters;
}

export function valuesOf(filter: string): string[] {
  return filter.split(",").filter(Boolean);
}

/** A patch has no reason or tool, and cannot be snoozed. It belongs to its authors. */
export function passes(patch: PatchSummary, filters: Filters, myId: string): boolean {
  const { q, urgency, reason, tool, claimed_by, snoozed, overdue, status } = filters;
  if (reason || tool || status || snoozed === "true") return false;
  if (urgency && !valuesOf(urgency).includes(patch.urgency ?? "")) return false;
  if (overdue && String(patch.overdue) !== overdue) return false;
  const owner = claimed_by === "me" ? myId : claimed_by;
  if (owner && owner !== "nobody" && !patch.authors.some(({ id }) => id === owner)) return false;
  const authors = patch.authors.map(({ name }) => name);
  return [patch.override_summary, patch.instruction, patch.goal, ...authors]
    .join(" ")
    .toLowerCase()
    .includes(q.toLowerCase());
}
