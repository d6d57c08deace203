import type { ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import { StepLinks } from "../run/step-links";
import { Badge, LookIcon } from "../ui/badge";
import { CHECK_STATUS, DECIDED_BY, STEP_STATUS, VERDICT } from "../ui/looks";
import { Batched, Section } from "../ui/section";
import { Ago } from "../ui/time";
import { Text } from "../values/text";
import { doubtOn } from "./doubt";

/** The last check of the whole run, and each output that is in doubt now. */
export function LastCheck({ run }: { run: RunView }): ReactNode {
  const check = run.last_check;
  const cascades = new Map(check?.cascading_failures.map((each) => [each.root_step_id, each.affected_steps]));
  const findings = run.steps.flatMap((step) => {
    const doubt = doubtOn(step);
    if (doubt) {
      const { status, degradation_details, downstream_impact: spread } = doubt;
      return [{ id: step.id, look: VERDICT[status], why: degradation_details?.gap, spread }];
    }
    if (!check || step.status !== "failed") return [];
    return [{ id: step.id, look: STEP_STATUS.failed, why: step.error?.message, spread: cascades.get(step.id) ?? [] }];
  });
  if (!check && findings.length === 0) return null;
  return (
    <Section title={check ? "Last check" : "Outputs in doubt"}>
      <ul aria-label="Findings" className="card divide-y overflow-hidden">
        {check && (
          <li className="space-y-1.5 bg-canvas px-3 py-2">
            <div className="flex flex-wrap items-center justify-between gap-2 text-xs text-muted">
              <Badge look={CHECK_STATUS[check.overall_status]} />
              <span>
                By {DECIDED_BY[check.source]}, <Ago at={check.at} />
              </span>
            </div>
            <p>
              <Text>{check.summary}</Text>
            </p>
          </li>
        )}
        <Batched items={findings}>
          {({ id, look, why, spread }) => (
            <li key={id} className="flex gap-2 px-3 py-2">
              <LookIcon look={look} className="mt-0.5" />
              <div className="min-w-0 space-y-0.5">
                <p className="font-medium">
                  <StepLinks run={run} ids={[id]} />
                </p>
                <p className="line-clamp-3">
                  <Text>{why ?? look.label}</Text>
                </p>
                {spread.length > 0 && (
                  <p className="text-muted">
                    Spreads to <StepLinks run={run} ids={spread} />
                  </p>
                )}
              </div>
            </li>
          )}
        </Batched>
      </ul>
    </Section>
  );
}
