import { Layers } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import type { BulkAnswer, Incident } from "@/lib/contract/incidents";
import { mayDecide } from "@/lib/core/actor";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { PatchBody } from "../patch/patch-body";
import { RunLink } from "../run/run-link";
import { Pane } from "../ui/pane";
import { Ago } from "../ui/time";
import { toast } from "../ui/toast";
import { outcomeOf } from "./actions";
import { postForAll } from "./bulk";
import { Comments } from "./comments";
import { Heading } from "./heading";
import { IncidentControls } from "./incident-controls";
import { IncidentEvidence } from "./incident-evidence";
import { select } from "./item-link";
import { Misfits, nameMisfits, type NamedMisfit } from "./misfits";
import { PastIncident } from "./past-incident";
import { Precedents } from "./precedents";
import { ReportLead } from "./report";
import { TeamActions } from "./team-actions";
import { useDecision } from "./use-decision";
import { goalsOf, useIncidentPatches } from "./use-incident-patches";
import { MOST_MEMBERS, useMembers } from "./use-members";

/** A bulk action that did not fit all that it was meant for. */
export interface Outcome {
  title: string;
  misfits: NamedMisfit[];
}

interface OpenIncidentProps {
  incident: Incident;
  outcome: Outcome | undefined;
  /** Something is left to look at after a decision. */
  onOutcome: (outcome: Outcome | undefined) => void;
  /** With the ids of the escalations or patches that were decided. */
  onDecided: (ids: string[]) => void;
}

export function OpenIncident({ incident, outcome, onOutcome, onDecided }: OpenIncidentProps): ReactNode {
  const decides = mayDecide(useMe().actor);
  const members = useMembers(incident);
  const { all, chosen } = members;
  const escalations = all?.map(({ escalation }) => escalation) ?? [];
  const lead = chosen[0] ?? incident.lead;

  /** `settles` says what is now off this person's hands: the escalations that it fitted, or by patches their runs. */
  function report(words: string, { done }: BulkAnswer, misfits: NamedMisfit[], settles?: "id" | "run_id"): void {
    const reviewed = done.filter(({ awaiting_review }) => awaiting_review).length;
    const title = [
      (done.length > reviewed || reviewed === 0) && `${words}: ${(done.length - reviewed).toLocaleString("en")}`,
      reviewed > 0 && `Sent to a reviewer: ${reviewed.toLocaleString("en")}`,
      misfits.length > 0 && `Did not fit, and unchanged: ${misfits.length.toLocaleString("en")}`,
    ]
      .filter(Boolean)
      .join(" · ");
    if (misfits.length > 0) return onOutcome({ title, misfits });
    toast(title);
    if (!settles) return;
    members.reset();
    const settled = new Set(done.map((each) => each[settles]));
    const left = all?.some(({ escalation, aside }) => !aside && !settled.has(escalation[settles]));
    if (left || members.hasMore) onOutcome(undefined);
    else onDecided(done.map(({ id }) => id));
  }

  const patches = useIncidentPatches(members, (verb, answer, misfits) =>
    report(
      verb === "approve" ? "Patches applied" : "Patches rejected",
      answer,
      misfits,
      verb === "approve" ? "run_id" : undefined,
    ),
  );
  const { trial } = patches;
  const decision = useDecision({
    lead,
    members: chosen,
    expected: all ? undefined : Math.min(incident.count, MOST_MEMBERS),
    showing: `${incident.id} ${trial?.id}`,
    send: (choice, seen) => postForAll("resolve", seen.members ?? [], choice),
    onDone: (answer, seen) =>
      report(
        outcomeOf(seen.action, seen.lead),
        answer,
        nameMisfits("escalation", answer.failed, goalsOf(seen.members ?? [])),
        "id",
      ),
  });

  // One escalation has more to show in a pane of its own.
  const aloneId = members.openedWith === 1 && !outcome ? escalations[0]?.id : undefined;
  useEffect(() => {
    if (aloneId) select({ kind: "escalation", id: aloneId });
  }, [aloneId]);

  const over = all?.length === 0;
  return (
    <Pane
      label="Incident"
      scrollKey={trial?.id}
      controls={decides && !over && <IncidentControls decision={decision} patches={patches} />}
    >
      {outcome && <Misfits {...outcome} />}
      {over ? (
        <PastIncident id={incident.id} />
      ) : (
        <>
          <Heading
            escalation={{ ...incident.lead, deadline: nearestDeadline(incident, escalations) }}
            over={
              <p className="flex min-h-6 items-center gap-1.5 text-muted">
                <Layers className="size-3.5" /> {count(incident.count, "escalation")} with one cause, in{" "}
                {count(incident.runs, "run")}
              </p>
            }
            actions={
              decides && (
                <TeamActions
                  open
                  lead={lead}
                  members={chosen}
                  send={({ verb, body }, each) => postForAll(verb, each, body)}
                  onDone={(answer, { done, leaves }) =>
                    report(
                      done,
                      answer,
                      nameMisfits("escalation", answer.failed, goalsOf(escalations)),
                      leaves ? "id" : undefined,
                    )
                  }
                />
              )
            }
          >
            <span>
              First <Ago at={incident.oldest_at} />, last <Ago at={incident.newest_at} />
            </span>
            {incident.claimed > 0 && (
              <span className="font-medium text-accent">{incident.claimed.toLocaleString("en")} claimed</span>
            )}
          </Heading>
          {trial && (
            <div className="space-y-1 border-y py-4">
              <RunLink id={trial.run_id} goal={trial.goal} />
              <PatchBody patch={trial} />
            </div>
          )}
          <ReportLead report={incident.lead.report} source={incident.lead.source} />
          <Comments escalations={all ? escalations : [incident.lead]} />
          <Precedents
            escalation={incident.lead}
            decision={decides && !trial ? decision : undefined}
            repeat={patches.repeat}
          />
          <IncidentEvidence incident={incident} members={members} decides={decides} />
        </>
      )}
      {decision.dialog}
      {patches.dialog}
    </Pane>
  );
}

function nearestDeadline({ lead, due_at }: Incident, members: Incident["lead"][]): Incident["lead"]["deadline"] {
  return (members.find(({ deadline }) => deadline?.at === due_at) ?? lead).deadline;
}
