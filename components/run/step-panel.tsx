import { Inbox, X } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView, StepDetail, StepView } from "@/lib/contract/runs";
import { listOf } from "@/lib/core/text";
import { useLive } from "../api/queries";
import { withParams } from "../api/request";
import { titleOf } from "../plan-graph/graph-step";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Loading } from "../ui/loading";
import { STEP_STATUS } from "../ui/looks";
import { Notice } from "../ui/notice";
import { Facts, Section } from "../ui/section";
import { Time } from "../ui/time";
import { CallCard } from "../values/call";
import { Text } from "../values/text";
import { Block } from "../values/value";
import { Attempts } from "./attempts";
import { StepActions } from "./step-actions";

interface StepPanelProps {
  run: RunView;
  step: StepView;
  changeable: boolean;
  onPatch: (patch: PatchView) => void;
  onClose: () => void;
}

export function StepPanel({ run, step, changeable, onPatch, onClose }: StepPanelProps): ReactNode {
  const detail = useLive<StepDetail>(`/runs/${run.id}/steps/${encodeURIComponent(step.id)}`);
  const criteria = step.success_criteria ?? run.tools.find(({ name }) => name === step.tool)?.success_criteria;
  return (
    <>
      <div className="flex items-start justify-between gap-2">
        <div className="min-w-0 space-y-1">
          <h2 className="text-base font-semibold">
            <Text>{titleOf(step, run.open)}</Text>
          </h2>
          <div className="flex flex-wrap items-center gap-2">
            <Badge look={STEP_STATUS[step.status]} />
            <code className="min-w-0 text-xs text-muted">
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
      {changeable && <StepActions run={run} step={step} onPatch={onPatch} />}
      {!detail.data && <Loading query={detail} />}
      {detail.data?.call && (
        <Section title="The call">
          <CallCard call={detail.data.call} />
        </Section>
      )}
      {!!detail.data?.history.length && (
        <Section title="Attempts">
          <Attempts attempts={detail.data.history} />
        </Section>
      )}
      {(step.status === "succeeded" || step.output !== null) && (
        <Section title="Output">
          <Block label="The step's output" value={step.output} />
        </Section>
      )}
      <Facts
        facts={{
          "Runs after": step.depends_on.length > 0 && <Text>{listOf(step.depends_on, 20)}</Text>,
          Branches: step.branches && <Text>{listOf(step.branches, 20)}</Text>,
          "Branch taken": step.live_branch && <Text>{step.live_branch}</Text>,
          "In branch": step.branch && <Text>{step.branch}</Text>,
          Approval: step.requires_approval && "Required before it runs",
          "On hold": step.on_hold && "A patch holds it back",
          "Next attempt": step.retry_at && <Time at={step.retry_at} />,
          Criteria: criteria && <Text>{`${criteria} (not judged)`}</Text>,
        }}
      />
    </>
  );
}
