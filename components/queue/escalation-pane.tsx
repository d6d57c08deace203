import { Bot, CircleCheck, Hand } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchView } from "@/lib/contract/patches";
import { mayDecide, mayReview } from "@/lib/core/actor";
import type { Resolution } from "@/lib/core/escalation/escalation";
import { useMe } from "../api/me";
import { useAction, useLive, useRun } from "../api/queries";
import { post, withParams } from "../api/request";
import { Findings } from "../check/findings";
import { RollBack } from "../check/roll-back";
import { DeadEndReport } from "../dead-end/dead-end-report";
import { isOpen } from "../patch/approval";
import { LastRejection } from "../patch/last-rejection";
import { OverrideBox } from "../patch/override-box";
import { PatchBody } from "../patch/patch-body";
import { PatchControls } from "../patch/patch-controls";
import { Attempts } from "../run/attempts";
import { RunLink } from "../run/run-link";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Loading } from "../ui/loading";
import { REASON, URGENCY } from "../ui/looks";
import { ErrorNotice, Notice } from "../ui/notice";
import { Pane } from "../ui/pane";
import { Facts, Section } from "../ui/section";
import { Ago } from "../ui/time";
import { useKeys } from "../ui/use-keys";
import { CallCard } from "../values/call";
import { Line, Text } from "../values/text";
import { Value } from "../values/value";
import { outcomeOf } from "./actions";
import { EscalationActions } from "./escalation-actions";
import { escalationTitle } from "./items";
import { PlanAround } from "./plan-around";
import { ReportLead } from "./report";

export function EscalationPane({ id, onDecided }: { id: string; onDecided: () => void }): ReactNode {
  const query = useLive<EscalationView>(`/escalations/${encodeURIComponent(id)}`);
  return query.data ? <Escalation escalation={query.data} onDecided={onDecided} /> : <Loading query={query} />;
}

function Escalation({ escalation, onDecided }: { escalation: EscalationView; onDecided: () => void }): ReactNode {
  const { run_id, step_id, report, call, resolution } = escalation;
  const decides = mayDecide(useMe().actor) && resolution === null;
  const run = useRun(run_id).data;
  const [startedId, setStartedId] = useState<string | null>(null);
  const patchId = resolution ? null : (run?.override_id ?? escalation.patch_id ?? startedId);
  const fetched = useLive<PatchView>(patchId && `/patches/${patchId}`).data;
  // A proposed backtrack is part of its escalation, and is approved through it.
  const proposal = fetched?.origin === "backtrack" && fetched.status === "proposed" ? fetched : undefined;
  const patch = fetched && isOpen(fetched) && !proposal ? fetched : undefined;

  const actions = (
    <EscalationActions
      escalation={escalation}
      keys={!patch}
      onDecided={onDecided}
      proposal={proposal}
      onProposed={({ id }) => setStartedId(id)}
    >
      {run && !patch && <RollBack run={run} stepId={step_id} onPatch={({ id }) => setStartedId(id)} />}
    </EscalationActions>
  );
  const controls = patch ? (
    <PatchControls
      patch={patch}
      onDecided={({ status }) => status === "applied" && settles(patch, escalation) && onDecided()}
    />
  ) : (
    <>
      {actions}
      {!run?.ended_at && <OverrideBox runId={run_id} stepId={step_id} onStarted={({ id }) => setStartedId(id)} />}
    </>
  );
  const around = run && !patch && !proposal && <PlanAround run={run} stepId={step_id} />;

  return (
    <Pane label="Escalation" scrollKey={patch?.id} controls={decides && controls}>
      <Heading escalation={escalation} decides={decides} />
      {resolution && <Resolved resolution={resolution} escalation={escalation} />}
      {patch && (
        <div className="border-t pt-4">
          <PatchBody patch={patch} />
        </div>
      )}
      {patch && <h2 className="border-t pt-5 text-base font-semibold">What is stuck</h2>}
      {!patch && !resolution && <LastRejection runId={run_id} />}
      <ReportLead report={report} source={escalation.source} />
      {run && report.steps && <Findings run={run} verdicts={report.steps} />}
      {report.steps && around}
      {run && escalation.reason === "DEAD_END" && <DeadEndReport run={run} escalation={escalation} />}
      {proposal && (
        <div className="border-y py-4">
          <PatchBody patch={proposal} />
        </div>
      )}
      {call && (
        <Section title="The call">
          <CallCard call={call} />
        </Section>
      )}
      {report.history.length > 0 && (
        <Section title="Attempts">
          <Attempts attempts={report.history} />
        </Section>
      )}
      <Facts
        facts={{
          Errors: report.history.some(({ error }) => error) && <Text>{report.error_summary}</Text>,
          "So far": report.state_at_failure && <Text>{report.state_at_failure}</Text>,
          Constraints: run && run.constraints.length > 0 && <Text>{run.constraints.join("\n")}</Text>,
        }}
      />
      {!report.steps && around}
      {patch && decides && <Section title="Or decide without the patch">{actions}</Section>}
    </Pane>
  );
}

function settles(patch: PatchView, escalation: EscalationView): boolean {
  if (patch.escalation_id === escalation.id) return true;
  return !!patch.diff?.steps.some(({ step_id, change }) => step_id === escalation.step_id && change !== "affected");
}

function Heading({ escalation, decides }: { escalation: EscalationView; decides: boolean }): ReactNode {
  const { id, claimed_by: holder } = escalation;
  const { actor } = useMe();
  const mine = holder?.id === actor.id;
  const claim = useAction(() => post(`/escalations/${id}/${holder ? "release" : "claim"}`));
  useKeys({ c: (event) => decides && (!holder || mine) && !event.repeat && !claim.isPending && claim.mutate() });
  const urgency = URGENCY[escalation.urgency];
  return (
    <div className="space-y-1.5">
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <RunLink id={escalation.run_id} goal={escalation.report.original_goal} stepId={escalation.step_id} />
          <h2 className="text-lg font-semibold tracking-tight">
            <Text>{escalationTitle(escalation)}</Text>
          </h2>
        </div>
        {decides && (!holder || mine || mayReview(actor)) && (
          <Button
            icon={Hand}
            shortcut={!holder || mine ? "c" : undefined}
            busy={claim.isPending}
            onClick={() => claim.mutate()}
          >
            {holder ? "Release" : "Claim"}
          </Button>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-xs text-muted">
        <Badge look={{ ...urgency, label: `${urgency.label} urgency` }} />
        <span className="font-medium text-ink">{REASON[escalation.reason]}</span>
        <span className="flex min-w-0 items-center gap-1">
          <Bot className="size-3.5" /> <Line>{escalation.agent_name}</Line>
        </span>
        <Ago at={escalation.created_at} />
        {holder && !escalation.resolution && (
          <span className="font-medium text-accent">Claimed by {mine ? "you" : holder.name}</span>
        )}
        <Link className="link ml-auto" href={withParams("/history", { escalation_id: id })}>
          History
        </Link>
      </div>
      <ErrorNotice error={claim.error} />
    </div>
  );
}

function Resolved({ resolution, escalation }: { resolution: Resolution; escalation: EscalationView }): ReactNode {
  const { action, by, at, note, patch_id } = resolution;
  return (
    <Notice
      role="status"
      tone="good"
      icon={CircleCheck}
      title={
        <>
          {outcomeOf(action, escalation)} · {by.name}, <Ago at={at} />
        </>
      }
    >
      {action === "answer" && <Value value={escalation.answer} />}
      {note && (
        <p>
          <Text>{`“${note}”`}</Text>
        </p>
      )}
      {patch_id && (
        <Link className="link block w-fit" href={`/patches/${patch_id}`}>
          See the patch
        </Link>
      )}
    </Notice>
  );
}
