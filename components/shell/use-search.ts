import { Inbox, Layers, Link2, Search } from "lucide-react";
import type { Page } from "@/lib/contract/common";
import type { Incident } from "@/lib/contract/incidents";
import type { RunSummary } from "@/lib/contract/runs";
import { count } from "@/lib/core/text";
import { useLive } from "../api/queries";
import { withParams } from "../api/request";
import { escalationTitle } from "../queue/items";
import { REASON, RUN_STATUS } from "../ui/looks";
import type { Option } from "../ui/picker";
import { targetsIn } from "./pasted-ids";
import { useRested } from "./use-rested";

const MOST_FOUND = 5;
const LONGEST_SEARCH = 200;

export type Place = Omit<Option, "choose"> & { href: string };

interface Found {
  places: Place[];
  error: Error | null;
}

/** What a text finds on the server. Nothing that an earlier text found is kept, so Enter never opens that. */
export function useSearch(text: string): Found {
  const targets = targetsIn(text);
  const searches = targets.length === 0 && text.length > 1 && text.length <= LONGEST_SEARCH;
  const asks = useRested(text) === text && searches;
  const params = { q: text, limit: MOST_FOUND };
  const incidents = useLive<Page<Incident>>(asks ? "/incidents" : null, params);
  const runs = useLive<Page<RunSummary>>(asks ? "/runs" : null, params);
  const named = useLive<Page<RunSummary>>(asks ? "/runs" : null, { external_id: text, limit: MOST_FOUND });
  const queries = [incidents, runs, named];
  const isPending = searches && queries.some((query) => query.isPending);

  const allRuns = new Map([named, runs].flatMap(({ data }) => data?.data ?? []).map((run) => [run.id, run]));
  // They are shown together, so that the first row does not change twice.
  const found = isPending
    ? []
    : [...(incidents.data?.data ?? []).map((each) => ofIncident(each, text)), ...[...allRuns.values()].map(ofRun)];
  const places = [
    ...targets.map(({ noun, id, href }) => ({
      group: "By id",
      icon: Link2,
      label: `Open the ${noun}`,
      hint: id,
      href,
    })),
    ...found,
    ...Object.entries(searches ? { "the queue": "/", runs: "/runs", "the history": "/history" } : {}).map(
      ([name, path]) => ({
        group: "Search",
        icon: Search,
        label: `Search ${name} for “${text}”`,
        href: withParams(path, { q: text }),
      }),
    ),
  ];
  return { places, error: queries.find(({ error }) => error)?.error ?? null };
}

/** An incident's count is of the escalations that match, so it opens with the same search. */
function ofIncident({ id, lead, count: size }: Incident, q: string): Place {
  const { original_goal, last_error } = lead.report;
  const alone = size === 1;
  return {
    group: "In the queue",
    icon: alone ? Inbox : Layers,
    label: `${escalationTitle(lead)} · ${alone ? original_goal : (last_error ?? lead.agent_name)}`,
    hint: alone ? REASON[lead.reason] : count(size, "escalation"),
    href: withParams("/", alone ? { escalation: lead.id } : { q, incident: id }),
  };
}

function ofRun({ id, goal, status }: RunSummary): Place {
  const { icon, label } = RUN_STATUS[status];
  return { group: "Runs", icon, label: goal, hint: label, href: `/runs/${id}` };
}
