import { Eye, Inbox, X } from "lucide-react";
import type { ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView, StepView } from "@/lib/contract/runs";
import { isFinding } from "@/lib/core/check/report";
import { withParams } from "../api/request";
import { Criteria, criteriaOf } from "../check/criteria";
import { Finding } from "../check/finding";
import { HeldActions } from "../check/held-actions";
import { Backtracks } from "../dead-end/backtracks";
import { Branches } from "../dead-end/branches";
import { titleOf } from "../plan-graph/graph-step";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Loading } from "../ui/loading";
import { STEP_STATUS } from "../ui/looks";
import { Notice } from "../ui/notice";
import { Facts, Section } from "../ui/section";
import { Time } from "../ui/time";
import { CallCard } from "../values/call";
import { Reveal } from "../values/reveal";
import { Text } from "../values/text";
import { Block } from "../values/value";
import { Attempts } from "./attempts";
import type { Edit } from "./edit-dialog";
import { StepActions } from "./step-actions";
import { StepNeeds } from "./step-needs";
import { useStepDetail } from "./use-live-run";

interface StepPanelProps {
  run: RunView;
  step: StepView;
  changeable: boolean;
  onEdit: (edit: Edit) => void;
  onPatch: (patch: PatchView) => void;
  onClose: () => void;
}

export function StepPanel({ run, step, changeable, onEdit, onPatch, onClose }: StepPanelProps): ReactNode {
  const detail = useStepDetail(run, step);
  const criteria = criteriaOf(run, step);
  const finding = step.verdict && isFinding(step.verdict) ? step.verdict : null;
  const backtracks = run.backtracks.filter(({ step_id }) => step_id === step.id);
  return (
    <>
      <div className="flex items-start justify-between gap-2">
        <div className="min-w-0 space-y-1">
          <h2 className="line-clamp-4 text-base font-semibold">
            <Text>{titleOf(step, run.open)}</Text>
          </h2>
          <div className="flex flex-wrap items-center gap-2">
            <Badge look={STEP_STATUS[step.status]} />
            <code className="line-clamp-2 min-w-0 text-xs text-muted">
              <Text>{step.id}</Text>
            </code>
          </div>
        </div>
        <Button variant="ghost" icon={X} aria-label="Close the step" onClick={onClose} />
      </div>
      {step.escalation_id && (
        <Notice
          tone="warn"
          icon={Inbox}
          title={
            <>
              It waits for a person.{" "}
              <Link className="link" href={withParams("/", { escalation: step.escalation_id })}>
                Open it in the queue
              </Link>
            </>
          }
        />
      )}
      {step.status === "checking" && (
        <Notice role="status" tone="accent" icon={Eye} title="The model is judging its output. Later steps wait." />
      )}
      {finding && <Finding run={run} verdict={finding} />}
      {changeable && step.status === "held" && step.escalation_id && run.override_id === null && (
        <Section title="Decide on the output">
          <HeldActions id={step.escalation_id} onPatch={onPatch} />
        </Section>
      )}
      {changeable && <StepActions run={run} step={step} onEdit={onEdit} onPatch={onPatch} />}
      {step.branches && <Branches run={run} step={step} changeable={changeable} onPatch={onPatch} />}
      {backtracks.length > 0 && <Backtracks run={run} backtracks={backtracks} />}
      {!detail.data && <Loading query={detail} />}
      {detail.data?.call && (
        <Section title="The call">
          <CallCard call={detail.data.call} />
        </Section>
      )}
      <Reveal runId={run.id} item={{ step_id: step.id }} shown={detail.data} />
      {!!detail.data?.history.length && (
        <Section title="Attempts">
          <Attempts attempts={detail.data.history} />
        </Section>
      )}
      {!finding &&
        detail.data &&
        (detail.data.output !== null || (detail.data.status === "succeeded" && step.tool !== undefined)) && (
          <Section title="Output">
            <Block label="The step's output" value={detail.data.output} />
          </Section>
        )}
      {!run.open && (
        <StepNeeds run={run} step={step} onEdit={changeable && run.override_id === null ? onEdit : undefined} />
      )}
      <Facts
        facts={{
          Error: step.attempts === 0 && step.error && <Text>{step.error.message}</Text>,
          "In branch": step.branch && <Text>{step.branch}</Text>,
          Approval: step.requires_approval && "Required before it runs",
          "On hold": step.on_hold && "A patch holds it back",
          "Next attempt": step.retry_at && <Time at={step.retry_at} />,
          Criteria: criteria && !finding && <Criteria text={criteria} verdict={step.verdict} />,
        }}
      />
    </>
  );
}
