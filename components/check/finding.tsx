import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { StepVerdict } from "@/lib/core/check/report";
import { sameJson } from "@/lib/core/json";
import { StepLinks } from "../run/step-links";
import { Badge } from "../ui/badge";
import { DECIDED_BY, VERDICT } from "../ui/looks";
import { Facts } from "../ui/section";
import { Line, Text } from "../values/text";
import { Criteria, criteriaOf } from "./criteria";
import { MarkedOutput } from "./marked-output";

const ACCEPTED = { label: "Accepted by a person", tone: "good", icon: CircleCheck } as const;

/** What the check has against one output: the evidence in it, expected against actual, and what is built on it. */
export function Finding({ run, verdict }: { run: RunView; verdict: StepVerdict }): ReactNode {
  const { evidence, degradation_details: details, downstream_impact: spread } = verdict;
  const step = run.steps.find(({ id }) => id === verdict.step_id);
  // A step that has run again has another output, of which this evidence says nothing.
  const judged = step && sameJson(step.verdict?.evidence, evidence) ? step : undefined;
  const criteria = step && criteriaOf(run, step);
  return (
    <div role="group" aria-label="Finding" className="card @container overflow-hidden">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 border-b px-3 py-1.5">
        <Badge look={VERDICT[verdict.status]} />
        {judged?.vouched && <Badge look={ACCEPTED} />}
        <code className="min-w-0 text-xs font-semibold">
          <Line>{verdict.failure_mode ?? ""}</Line>
        </code>
        <span className="ml-auto text-xs text-muted">Found by {DECIDED_BY[verdict.source]}</span>
      </div>
      <div className="grid @2xl:auto-cols-fr @2xl:grid-flow-col">
        {judged && (
          <div className="min-w-0 bg-canvas @max-2xl:border-b @2xl:border-r">
            <MarkedOutput output={judged.output} evidence={evidence} />
          </div>
        )}
        <div className="min-w-0 px-3 py-2.5">
          <Facts
            facts={{
              Expected: details && <Text>{details.expected}</Text>,
              Actual: details && <Text>{details.actual}</Text>,
              Evidence: evidence.length > 0 && (
                <ul className="space-y-1">
                  {evidence.map(({ path, quote, note }, index) => (
                    <li key={index}>
                      <Text>{note}</Text>{" "}
                      <code className="text-xs text-muted">
                        <Text>{[path && `at ${path}`, !judged && quote].filter(Boolean).join(": ")}</Text>
                      </code>
                    </li>
                  ))}
                </ul>
              ),
              Criteria: criteria && <Criteria text={criteria} verdict={verdict} />,
              "Spreads to": spread.length > 0 && <StepLinks run={run} ids={spread} />,
            }}
          />
        </div>
      </div>
    </div>
  );
}
