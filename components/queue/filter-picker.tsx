import { CircleAlert, Inbox, ListFilter, UserRound, Wrench } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { Colleague, QueueView } from "@/lib/contract/team";
import { useLive } from "../api/queries";
import { Button } from "../ui/button";
import { REASON, URGENCY } from "../ui/looks";
import { Picker, type Option } from "../ui/picker";
import { useKeys } from "../ui/use-keys";
import { NO_FILTERS, useFilters, valuesOf, type FilterName, type Filters } from "./filters";

export const FILTER_TITLES: Record<FilterName, string> = {
  q: "Search",
  queue: "Queue",
  urgency: "Urgency",
  reason: "Reason",
  tool: "Tool",
  claimed_by: "Claimed by",
  snoozed: "Snoozed",
  overdue: "Overdue",
  status: "Status",
};
const SEVERAL: FilterName[] = ["queue", "urgency", "reason"];

/** `tools` are those in the list, to choose from. */
export function FilterButton({ tools }: { tools: string[] }): ReactNode {
  const [open, setOpen] = useState(false);
  useKeys({ f: { label: "Filter", group: "Find", run: () => setOpen(true) } });
  return (
    <>
      <Button icon={ListFilter} shortcut="f" onClick={() => setOpen(true)}>
        <span className="max-sm:sr-only">Filter</span>
      </Button>
      {open && <FilterPicker tools={tools} onClose={() => setOpen(false)} />}
    </>
  );
}

function FilterPicker({ tools, onClose }: { tools: string[]; onClose: () => void }): ReactNode {
  const [filters, setFilters] = useFilters();
  const queues = useLive<Page<QueueView>>("/queues", { limit: 1000 }).data?.data ?? [];
  const people = useLive<Page<Colleague>>("/people", { limit: 1000 }).data?.data ?? [];

  function apply(changes: Partial<Filters>): void {
    setFilters(changes, "push");
    onClose();
  }
  function toggle(name: FilterName, value: string, look: Omit<Option, "group" | "choose">): Option {
    const now = SEVERAL.includes(name) ? valuesOf(filters[name]) : [filters[name]];
    const checked = now.includes(value);
    const others = SEVERAL.includes(name) ? now.filter((each) => each !== value) : [];
    const choose = (): void => apply({ [name]: (checked ? others : [...others, value]).join(",") });
    return { group: FILTER_TITLES[name], checked, choose, ...look };
  }

  const options = [
    ...(Object.values(filters).some(Boolean)
      ? [{ group: "Filters", label: "Clear all", choose: () => apply(NO_FILTERS) }]
      : []),
    ...Object.entries(URGENCY).map(([value, { label, icon }]) => toggle("urgency", value, { label, icon })),
    ...Object.entries(REASON).map(([value, label]) => toggle("reason", value, { label, icon: CircleAlert })),
    ...queues.map(({ name, escalations, patches }) =>
      toggle("queue", name, { label: name, icon: Inbox, hint: (escalations + patches).toLocaleString("en") }),
    ),
    ...tools.map((tool) => toggle("tool", tool, { label: tool, icon: Wrench })),
    ...[{ id: "me", name: "Me" }, { id: "nobody", name: "Nobody" }, ...people].map(({ id, name }) =>
      toggle("claimed_by", id, { label: name, icon: UserRound }),
    ),
    { ...toggle("overdue", "true", { label: "Overdue" }), group: "Time" },
    { ...toggle("snoozed", "true", { label: "Snoozed" }), group: "Time" },
  ];
  return (
    <Picker
      title="Filter the queue"
      placeholder="An urgency, a reason, a queue, a tool or a person…"
      options={options}
      fromText={(tool) =>
        tools.includes(tool)
          ? []
          : [{ ...toggle("tool", tool, { label: tool, icon: Wrench }), group: "A tool of this name" }]
      }
      onClose={onClose}
    />
  );
}
