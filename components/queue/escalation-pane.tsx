import { Layers } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Incident } from "@/lib/contract/incidents";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView } from "@/lib/contract/runs";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { useAction, useLive, useLiveWhen } from "../api/queries";
import { Findings } from "../check/findings";
import { RollBack } from "../check/roll-back";
import { DeadEndReport } from "../dead-end/dead-end-report";
import { isOpen } from "../patch/approval";
import { LastRejection } from "../patch/last-rejection";
import { OverrideBox } from "../patch/override-box";
import { PatchBody } from "../patch/patch-body";
import { PatchControls } from "../patch/patch-controls";
import { StandingApprovalButton } from "../review/standing-approval-button";
import { Attempts } from "../run/attempts";
import { Button } from "../ui/button";
import { Loading } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { Pane } from "../ui/pane";
import { Facts, Section } from "../ui/section";
import { useKeys } from "../ui/use-keys";
import { useSettled } from "../ui/use-settled";
import { CallCard } from "../values/call";
import { Reveal } from "../values/reveal";
import { Text } from "../values/text";
import { repeatPatch } from "./bulk";
import { Comments } from "./comments";
import { EscalationActions } from "./escalation-actions";
import { EscalationHeading } from "./escalation-heading";
import { GateFacts } from "./gate";
import { select } from "./item-link";
import { PlanAround } from "./plan-around";
import { Precedents } from "./precedents";
import { ReportLead } from "./report";
import { Resolved } from "./resolved";
import { useLoneDecision } from "./use-decision";

interface EscalationPaneProps {
  id: string;
  /** What the list holds. If it is this escalation, nothing is fetched before it is drawn. */
  known?: EscalationView;
  /** All that wait with its cause. */
  incident?: Incident;
  onDecided: () => void;
}

export function EscalationPane({ id, known, incident, onDecided }: EscalationPaneProps): ReactNode {
  const listed = known?.id === id ? known : undefined;
  const settled = useSettled();
  const query = useLiveWhen<EscalationView>(settled || !listed, `/escalations/${encodeURIComponent(id)}`);
  // It stays on screen between leaving the list and being fetched.
  const [first] = useState(listed);
  const escalation = (query.isFetchedAfterMount ? query.data : undefined) ?? listed ?? first ?? query.data;
  if (!escalation) return <Loading query={query} />;
  const alike = incident && (incident.count > 1 || !listed) ? incident.count : 0;
  return <Escalation escalation={escalation} alike={alike} settled={settled} onDecided={onDecided} />;
}

interface EscalationProps {
  escalation: EscalationView;
  alike: number;
  settled: boolean;
  onDecided: () => void;
}

function Escalation({ escalation, alike, settled, onDecided }: EscalationProps): ReactNode {
  const { run_id, step_id, report, call, resolution } = escalation;
  const decides = mayDecide(useMe().actor) && resolution === null;
  const run = useLiveWhen<RunView>(settled, `/runs/${run_id}`).data;
  const [startedId, setStartedId] = useState<string | null>(null);
  const onPatch = ({ id }: { id: string }): void => setStartedId(id);
  const patchId = resolution ? null : (run?.override_id ?? escalation.patch_id ?? startedId);
  const fetched = useLive<PatchView>(patchId && `/patches/${patchId}`).data;
  // A proposed backtrack is part of its escalation, and is approved through it.
  const proposal = fetched?.origin === "backtrack" && fetched.status === "proposed" ? fetched : undefined;
  const patch = fetched && isOpen(fetched) && !proposal ? fetched : undefined;

  const decision = useLoneDecision(escalation, { proposal, patchId: patch?.id, onDecided, onProposed: onPatch });
  const repeat = useAction(
    (id: string) => repeatPatch(id, [escalation]),
    ({ patches }) => patches.forEach(onPatch),
  );
  const spreads = decides && alike > 0 && patch?.origin === "override" && patch.status === "proposed";
  const spread = (): void => select({ kind: "incident", id: escalation.fingerprint }, "push");
  useKeys({ p: spreads && { label: "Take this patch to the whole incident", group: "Decide", run: spread } });

  const actions = (
    <EscalationActions decision={decision} keys={!patch}>
      {!patch && <StandingApprovalButton escalation={escalation} />}
      {run && !patch && <RollBack run={run} stepId={step_id} onPatch={onPatch} />}
    </EscalationActions>
  );
  const controls = patch ? (
    <>
      {spreads && (
        <Button icon={Layers} shortcut="p" onClick={spread}>
          Use it for all {alike.toLocaleString("en")} with this cause
        </Button>
      )}
      <PatchControls
        patch={patch}
        onDecided={({ status }) => status === "applied" && settles(patch, escalation) && onDecided()}
      />
    </>
  ) : (
    <>
      <ErrorNotice error={repeat.error} />
      {actions}
      {!run?.ended_at && <OverrideBox runId={run_id} stepId={step_id} onStarted={onPatch} />}
    </>
  );
  const around = settled && run && !patch && !proposal && <PlanAround run={run} stepId={step_id} />;

  return (
    <Pane label="Escalation" scrollKey={patch?.id ?? resolution?.at} controls={decides && controls}>
      <EscalationHeading escalation={escalation} alike={alike} onLeft={onDecided} />
      <Resolved escalation={escalation} />
      {resolution && <ErrorNotice error={decision.error} />}
      {patch && (
        <div className="border-t pt-4">
          <PatchBody patch={patch} />
        </div>
      )}
      {patch && <h2 className="border-t pt-5 text-base font-semibold">What is stuck</h2>}
      {settled && !patch && !resolution && <LastRejection runId={run_id} />}
      <ReportLead report={report} source={escalation.source} />
      <Comments escalations={[escalation]} />
      {!resolution && (
        <Precedents escalation={escalation} decision={decides && !patch ? decision : undefined} repeat={repeat} />
      )}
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
      <Reveal runId={escalation.run_id} item={{ escalation_id: escalation.id }} shown={escalation} />
      <GateFacts escalation={escalation} />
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
      {decision.dialog}
    </Pane>
  );
}

function settles(patch: PatchView, escalation: EscalationView): boolean {
  if (patch.escalation_id === escalation.id) return true;
  return !!patch.diff?.steps.some(({ step_id, change }) => step_id === escalation.step_id && change !== "affected");
}
