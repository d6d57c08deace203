import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { StepDetail } from "@/lib/contract/runs";
import { hasOutput } from "@/lib/core/run/state";
import { get } from "../api/request";
import { Gap } from "../audit/event-detail";
import { titleOf } from "../plan-graph/graph-step";
import { Attempts } from "../run/attempts";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Loading } from "../ui/loading";
import { STEP_STATUS } from "../ui/looks";
import { Section } from "../ui/section";
import { CallCard } from "../values/call";
import { Text } from "../values/text";
import { Block } from "../values/value";
import { OF_THE_PAST, type Scene } from "./use-scene";

interface StepThenProps {
  scene: Scene;
  stepId: string;
  onClose: () => void;
}

/** A step as it was in the scene. */
export function StepThen({ scene: { run, seq }, stepId, onClose }: StepThenProps): ReactNode {
  const step = run.steps.find(({ id }) => id === stepId);
  const query = useQuery({
    queryKey: ["step-then", run.id, stepId, seq],
    queryFn: () => get<StepDetail>(`/runs/${run.id}/replay/steps/${encodeURIComponent(stepId)}`, { seq }),
    enabled: step !== undefined,
    ...OF_THE_PAST,
  });
  return (
    <section aria-label="The step at this event" className="space-y-4 p-4">
      <div className="flex items-start justify-between gap-2">
        <div className="min-w-0 space-y-1">
          <h2 className="text-base font-semibold">
            <Text>{step ? titleOf(step, run.open) : stepId}</Text>
          </h2>
          {step ? (
            <Badge look={STEP_STATUS[step.status]} />
          ) : (
            <p className="text-muted">Not in the plan at this event.</p>
          )}
        </div>
        <Button variant="ghost" icon={X} aria-label="Close the step" onClick={onClose} />
      </div>
      {step && (query.data ? <Detail step={query.data} /> : <Loading query={query} />)}
    </section>
  );
}

function Detail({ step }: { step: StepDetail }): ReactNode {
  const gap = step.verdict?.degradation_details;
  return (
    <>
      {step.call && (
        <Section title="The call">
          <CallCard call={step.call} />
        </Section>
      )}
      {step.history.length > 0 && (
        <Section title="Attempts so far">
          <Attempts attempts={step.history} />
        </Section>
      )}
      {step.call && hasOutput(step) && (
        <Section title="Output">
          <Block label="The step's output" value={step.output} />
          {gap && <Gap {...gap} />}
        </Section>
      )}
    </>
  );
}
