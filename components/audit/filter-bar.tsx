import { Bot, Cog, ListFilter, Search, User, Workflow, X, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { AgentView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import type { Timeline } from "@/lib/contract/replay";
import type { RunSummary } from "@/lib/contract/runs";
import type { Colleague } from "@/lib/contract/team";
import { SYSTEM } from "@/lib/core/actor";
import { SYSTEM_STREAM } from "@/lib/core/audit/event";
import { useLive } from "../api/queries";
import { Button } from "../ui/button";
import { labelsOf, SearchBox, Select } from "../ui/fields";
import { REASON, RISK } from "../ui/looks";
import { Picker, type Option } from "../ui/picker";
import { Ago } from "../ui/time";
import { useUrlState } from "../ui/use-url-state";
import { CutLine } from "../values/text";
import { DayFields } from "./day-fields";
import { FILTERS, kindOf, KINDS, NO_FILTERS } from "./history-filters";
import { PROCEDURES } from "./procedures";
import { useAudits } from "./use-audits";

export function FilterBar(): ReactNode {
  const [url, setUrl] = useUrlState(...FILTERS);
  const isRun = url.run_id.startsWith("run_");
  const goal = useLive<Timeline>(isRun ? `/runs/${encodeURIComponent(url.run_id)}/timeline` : null).data?.goal;
  const [picking, setPicking] = useState<"actor" | "run_id" | null>(null);
  const pick = (value: string): void => {
    if (picking) setUrl({ [picking]: value });
    setPicking(null);
  };
  const chips = {
    actor: url.actor && `By ${url.actor}`,
    run_id: url.run_id && (url.run_id === SYSTEM_STREAM ? "Outside any run" : `Run: ${goal ?? url.run_id}`),
    reason: url.reason && (Object.entries(REASON).find(([reason]) => reason === url.reason)?.[1] ?? url.reason),
    tool: url.tool && `Tool: ${url.tool}`,
    fingerprint: url.fingerprint && "One cause",
    procedure: url.procedure && (PROCEDURES.get(url.procedure)?.label ?? url.procedure),
  };
  return (
    <div role="search" className="space-y-2 border-b px-4 py-2">
      <div className="flex flex-wrap gap-2">
        <SearchBox
          label="Search"
          shortcut="/"
          value={url.q}
          onChange={(q) => setUrl({ q })}
          className="flex-1 basis-full sm:basis-48"
        />
        <Select
          label="Kind"
          value={url.kind}
          options={{ ...labelsOf(KINDS), [url.kind]: kindOf(url.kind).label }}
          onChange={(kind) => setUrl({ kind })}
          className="max-sm:flex-1 max-sm:basis-2/5"
        />
        <Select
          label="Risk"
          value={url.risk}
          options={{ "": "Any risk", ...labelsOf(RISK) }}
          onChange={(risk) => setUrl({ risk })}
          className="max-sm:flex-1 max-sm:basis-2/5"
        />
        <Button icon={User} aria-haspopup="dialog" className="max-sm:flex-1" onClick={() => setPicking("actor")}>
          Person
        </Button>
        <Button icon={Workflow} aria-haspopup="dialog" className="max-sm:flex-1" onClick={() => setPicking("run_id")}>
          Run
        </Button>
        <DayFields days={{ from: url.from, to: url.to }} onChange={setUrl} />
      </div>
      {Object.values(chips).some(Boolean) && (
        <div className="flex flex-wrap items-center gap-1.5 text-xs">
          <ListFilter className="mr-0.5 size-3.5 text-muted" />
          {Object.entries(chips).map(
            ([name, label]) => label && <Chip key={name} label={label} onRemove={() => setUrl({ [name]: "" })} />,
          )}
          <button type="button" className="link ml-1 min-h-6" onClick={() => setUrl(NO_FILTERS)}>
            Clear all
          </button>
        </div>
      )}
      {picking === "actor" && <PersonPicker onPick={pick} onClose={() => setPicking(null)} />}
      {picking === "run_id" && <RunPicker onPick={pick} onClose={() => setPicking(null)} />}
    </div>
  );
}

function Chip({ label, onRemove }: { label: string; onRemove: () => void }): ReactNode {
  return (
    <button
      type="button"
      onClick={onRemove}
      className="flex h-6 max-w-[min(24rem,85%)] items-center gap-1 rounded-md bg-accent-soft pr-1.5 pl-2 font-medium text-accent"
    >
      <span className="sr-only">Remove the filter</span>
      <CutLine>{label}</CutLine>
      <X className="size-3" />
    </button>
  );
}

interface PickProps {
  onPick: (value: string) => void;
  onClose: () => void;
}

function PersonPicker({ onPick, onClose }: PickProps): ReactNode {
  const people = useLive<Page<Colleague>>("/people", { limit: 1000 });
  const agents = useLive<Page<AgentView>>(useAudits() ? "/agents" : null, { limit: 1000 });
  const option = (group: string, icon: LucideIcon, label: string, hint?: string): Option => {
    return { group, icon, label, hint, choose: () => onPick(label) };
  };
  return (
    <Picker
      title="Whose events"
      placeholder="An email address, or an agent's name"
      options={[
        ...(people.data?.data ?? []).map(({ name, role }) => option("People", User, name, role)),
        ...(agents.data?.data ?? []).map(({ name }) => option("Agents", Bot, name)),
        option("Automatic", Cog, SYSTEM.name),
      ]}
      fromText={(text) => [option("Exactly this name", Search, text)]}
      action={{ isPending: people.isLoading, error: people.error }}
      onClose={onClose}
    />
  );
}

function RunPicker({ onPick, onClose }: PickProps): ReactNode {
  const [q, setQ] = useState("");
  const runs = useLive<Page<RunSummary>>("/runs", { q, limit: 100 });
  return (
    <Picker
      title="Which run"
      placeholder="Its goal, or its id"
      options={(runs.data?.data ?? []).map(({ id, goal, created_at }) => ({
        group: q ? `Found for ${q}` : "The newest runs",
        icon: Workflow,
        label: goal,
        hint: <Ago at={created_at} />,
        choose: () => onPick(id),
      }))}
      fromText={(text) =>
        /^run_\w+$/.test(text)
          ? [{ group: "By id", icon: Workflow, label: text, choose: () => onPick(text) }]
          : text === q
            ? []
            : [{ group: "Older runs", icon: Search, label: `Search all runs for “${text}”`, choose: () => setQ(text) }]
      }
      action={{ isPending: runs.isLoading, error: runs.error }}
      onClose={onClose}
    />
  );
}
