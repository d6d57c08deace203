import type { ReactNode } from "react";
import type { Incident } from "@/lib/contract/incidents";
import type { RunView } from "@/lib/contract/runs";
import { useLiveWhen } from "../api/queries";
import { Findings } from "../check/findings";
import { Attempts } from "../run/attempts";
import { RunLink } from "../run/run-link";
import { Loading } from "../ui/loading";
import { Section } from "../ui/section";
import { CallCard } from "../values/call";
import { sharedArguments } from "./alike";
import { GateFacts } from "./gate";
import { MemberList } from "./member-list";
import type { Members } from "./use-members";

interface IncidentEvidenceProps {
  incident: Incident;
  members: Members;
  decides: boolean;
}

/** The escalations of an incident, and the evidence of the first, which stands for the rest. */
export function IncidentEvidence({ incident, members, decides }: IncidentEvidenceProps): ReactNode {
  const { all, hasMore } = members;
  const { run_id, step_id, call, report, allowed_actions, reason } = incident.lead;
  const run = useLiveWhen<RunView>(!!all && !!report.steps, `/runs/${run_id}`).data;
  const shared = sharedArguments(all?.map(({ escalation }) => escalation.call?.args ?? {}) ?? []);
  return (
    <>
      <Section
        title="Escalations"
        aside={hasMore && `The first ${all?.length.toLocaleString("en")}. The rest follow once these are decided.`}
      >
        {all ? (
          <MemberList members={members} all={all} shared={shared} decides={decides} />
        ) : (
          // As tall as the list will be, so that nothing moves when it comes.
          <div className="card flex" style={{ minHeight: 39 + Math.min(264, 33 * incident.count - 1) }}>
            <Loading query={members} />
          </div>
        )}
        {reason === "DEAD_END" && allowed_actions.includes("approve") && (
          <p className="text-xs text-muted">Each has a backtrack of its own. Open one to read and approve it.</p>
        )}
      </Section>
      <GateFacts escalation={incident.lead} />
      {(call || report.history.length > 0) && (
        <Section
          title="The first of them"
          aside={
            <div className="max-w-2/3">
              <RunLink id={run_id} goal={report.original_goal} stepId={step_id} />
            </div>
          }
        >
          {call && <CallCard call={call} />}
          {report.history.length > 0 && <Attempts attempts={report.history} />}
        </Section>
      )}
      {run && report.steps && <Findings run={run} verdicts={report.steps} />}
    </>
  );
}
