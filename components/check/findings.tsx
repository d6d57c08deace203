import type { ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { StepVerdict } from "@/lib/core/check/report";
import { StepLinks } from "../run/step-links";
import { Batched, Section } from "../ui/section";
import { Finding } from "./finding";

/** The outputs that an escalation is about: one that is held, or all that a check of the run put in doubt. */
export function Findings({ run, verdicts }: { run: RunView; verdicts: StepVerdict[] }): ReactNode {
  const several = verdicts.length > 1;
  return (
    <Section title={several ? "The outputs in doubt" : "The output"}>
      <ul className="space-y-3">
        <Batched items={verdicts}>
          {(verdict) => (
            <li key={verdict.step_id} className="space-y-1">
              {several && <StepLinks run={run} ids={[verdict.step_id]} />}
              <Finding run={run} verdict={verdict} />
            </li>
          )}
        </Batched>
      </ul>
    </Section>
  );
}
