import { withParams, type Params } from "../api/request";
import { momentsOf } from "./days";

interface Kind {
  label: string;
  type: string;
  actor_type?: "user";
  where?: string;
}

const DECISIONS = [
  "escalation.resolved,patch.requested,patch.clarified,patch.approved,patch.rejected,step.preapproved",
  "run.paused,run.resumed,run.aborted,policy.*,user.role_changed,stop.*,standing_approval.*",
].join();

/** The kinds of event that the history can be narrowed to, as the API's filters. */
export const KINDS = {
  "": { label: "Decisions", type: DECISIONS },
  approvals: { label: "Approvals", type: "patch.approved,step.approved,step.preapproved,standing_approval.*" },
  escalations: { label: "Escalations", type: "escalation.*" },
  checks: { label: "Checks and imports", type: "check.*,run.imported" },
  dead_ends: { label: "Dead ends", type: "dead_end.*" },
  patches: { label: "Patches", type: "patch.*" },
  calls: { label: "The agents' calls", type: "attempt.*,call.*" },
  model: { label: "The model's tries", type: "model.*" },
  stops: { label: "Stops and pauses", type: "stop.*,run.paused,run.resumed,run.aborted" },
  access: { label: "People, keys and policy", type: "user.*,agent.*,credential.*,policy.*" },
  channels: { label: "Notifications", type: "channel.*,delivery.*" },
  all: { label: "All events", type: "" },
} satisfies Record<string, Kind>;

/** What the figures of Insights link to. The list of kinds offers one only while it is in use. */
const BEHIND_FIGURES = {
  opened: { label: "Escalations opened", type: "escalation.opened" },
  resolved: { label: "Resolved by people", type: "escalation.resolved", actor_type: "user" },
  held: { label: "Outputs held", type: "escalation.opened", where: "step_status=held" },
  overrides: { label: "Changes asked for", type: "patch.requested", where: "origin=override" },
  outcomes: { label: "Backtracks' outcomes", type: "dead_end.followed_up" },
} satisfies Record<string, Kind>;

export const FILTERS = [
  "q",
  "kind",
  "actor",
  "run_id",
  "risk",
  "from",
  "to",
  "reason",
  "tool",
  "fingerprint",
  "procedure",
] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;
export const NO_FILTERS = Object.fromEntries(FILTERS.map((name) => [name, ""])) as Filters;

export function kindOf(name: string): Kind {
  return Object.entries<Kind>({ ...KINDS, ...BEHIND_FIGURES }).find(([key]) => key === name)?.[1] ?? KINDS[""];
}

export type HistoryLink = Partial<Filters> & { kind: keyof typeof KINDS | keyof typeof BEHIND_FIGURES };

export function historyOf(filters: HistoryLink): string {
  return withParams("/history", filters);
}

export function apiFilters({ kind, from, to, reason, procedure, ...plain }: Filters): Params {
  const { type, actor_type, where } = kindOf(kind);
  return {
    ...plain,
    ...momentsOf({ from, to }),
    // The approval of a gated call has its risk in `step.approved`, and not in the resolution that stands for it.
    type: type === DECISIONS && plain.risk ? `${type},step.approved` : type,
    actor_type,
    where: [where, reason && `reason=${reason}`, procedure && `procedure=${procedure}`].filter(Boolean).join(),
  };
}
