import { useState, type ReactNode } from "react";
import type { Incident, IncidentPage } from "@/lib/contract/incidents";
import { useLive } from "../api/queries";
import { Loading } from "../ui/loading";
import { Pane } from "../ui/pane";
import { paramsOf, useFilters } from "./filters";
import { OpenIncident, type Outcome } from "./open-incident";
import { PastIncident } from "./past-incident";

interface IncidentPaneProps {
  /** The fingerprint. */
  id: string;
  /** What the list holds. With it, nothing is fetched before it is drawn. */
  known?: Incident;
  onDecided: (ids: string[]) => void;
}

export function IncidentPane({ id, known, onDecided }: IncidentPaneProps): ReactNode {
  const [filters] = useFilters();
  const query = useLive<IncidentPage>(known ? null : "/incidents", {
    ...paramsOf(filters),
    status: "",
    fingerprint: id,
  });
  const current = known ?? query.data?.data[0];
  // It stays on screen when someone else resolves it, with any dialog that is open.
  const [incident, setIncident] = useState(current);
  if (current && current !== incident) setIncident(current);
  // What a decision leaves behind is looked at afresh.
  const [{ round, outcome }, setLast] = useState<{ round: number; outcome?: Outcome }>({ round: 0 });

  if (incident) {
    return (
      <OpenIncident
        key={round}
        incident={incident}
        outcome={outcome}
        onOutcome={(next) => setLast({ round: round + 1, outcome: next })}
        onDecided={onDecided}
      />
    );
  }
  if (!query.data) return <Loading query={query} />;
  return (
    <Pane label="Incident">
      <PastIncident id={id} />
    </Pane>
  );
}
