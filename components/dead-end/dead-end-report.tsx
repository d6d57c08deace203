import type { ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { Escalation } from "@/lib/core/escalation/escalation";
import { ModelTries } from "../patch/model-tries";
import { Disclosure, Facts, Section } from "../ui/section";
import { Text } from "../values/text";
import { Backtracks, routeFacts } from "./backtracks";
import { Tree } from "./branches";
import { deadBranches } from "./dead-branches";

/** What a dead end adds to its escalation: why it came to a person, the ways left, and what was tried before. */
export function DeadEndReport({
  run,
  escalation: { id, report },
}: {
  run: RunView;
  escalation: Escalation;
}): ReactNode {
  const { tree = [], backtracks = [], tries = [], review_rationale, confidence } = report;
  const dead = deadBranches(run, [...backtracks, ...run.backtracks.filter((each) => each.escalation_id === id)]);
  return (
    <>
      <Section title="The dead end">
        <div className="@container">
          <div className="card grid @2xl:grid-cols-[minmax(0,1fr)_auto]">
            <div className="min-w-0 px-3 py-2.5">
              <Facts
                facts={{
                  "Why a person": review_rationale && <Text>{review_rationale}</Text>,
                  ...routeFacts(run, report),
                  Confidence: confidence && <span className="capitalize">{confidence}</span>,
                }}
              />
            </div>
            {tree.length > 0 && (
              <div className="px-3 py-2.5 @max-2xl:border-t @2xl:w-72 @2xl:border-l">
                <Tree run={run} forks={tree} dead={dead} proposed={report.alternative_branch_id ?? null} />
              </div>
            )}
          </div>
        </div>
      </Section>
      {tries.some(({ errors }) => errors.length > 0) && (
        <Section title="The model's tries">
          <ModelTries tries={tries} />
        </Section>
      )}
      {backtracks.length > 0 && (
        <Disclosure summary={`Earlier backtracks (${backtracks.length})`}>
          <Backtracks run={run} backtracks={backtracks} />
        </Disclosure>
      )}
    </>
  );
}
