import { Ban, CircleCheck, CircleDashed, CircleDot, CircleX, Hand } from "lucide-react";
import type { ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { Recovery } from "@/lib/core/dead-end/recovery";
import { ModelTries } from "../patch/model-tries";
import { StepLinks } from "../run/step-links";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { DECIDED_BY } from "../ui/looks";
import { Batched, Disclosure, Facts, Section } from "../ui/section";
import type { Look } from "../ui/tone";
import { Line, Text } from "../values/text";

const STATE: Record<Recovery["status"] | NonNullable<Recovery["outcome"]>, Look> = {
  deciding: { label: "Deciding", tone: "accent", icon: CircleDashed },
  escalated: { label: "With a person", tone: "warn", icon: Hand },
  closed: { label: "No backtrack", tone: "neutral", icon: Ban },
  applied: { label: "Taken", tone: "accent", icon: CircleDot },
  succeeded: { label: "Worked", tone: "good", icon: CircleCheck },
  failed: { label: "Failed too", tone: "bad", icon: CircleX },
};

/** The run's dead ends, with how much of its budget they took and how often the alternative worked. */
export function RunBacktracks({ run }: { run: RunView }): ReactNode {
  const { backtracks } = run;
  if (backtracks.length === 0) return null;
  const applied = backtracks.filter(({ status }) => status === "applied");
  const ended = applied.filter(({ outcome }) => outcome !== null);
  const worked = ended.filter(({ outcome }) => outcome === "succeeded");
  return (
    <Section title="Backtracks" aside={`${applied.length} made, on a budget of ${run.max_backtracks}`}>
      {ended.length > 0 && (
        <p>
          <strong className="font-medium">Accuracy {Math.round((100 * worked.length) / ended.length)}%.</strong>{" "}
          {worked.length} of {ended.length} ended {ended.length === 1 ? "alternative" : "alternatives"} worked.
        </p>
      )}
      <Backtracks run={run} backtracks={backtracks} />
    </Section>
  );
}

export function Backtracks({ run, backtracks }: { run: RunView; backtracks: Recovery[] }): ReactNode {
  return (
    <ol aria-label="Backtracks" className="card divide-y">
      <Batched items={backtracks}>
        {(each) => (
          <li key={each.id} className="space-y-2 px-3 py-2.5">
            <div className="flex items-start justify-between gap-2">
              <p className="min-w-0 font-medium">
                Dead end at <StepLinks run={run} ids={[each.step_id]} />
              </p>
              <Badge look={STATE[each.outcome ?? each.status]} />
            </div>
            <Facts
              facts={{
                Why: <Text>{each.reason}</Text>,
                ...routeFacts(run, each),
                Chosen: each.confidence && `By ${DECIDED_BY[each.source]}, with ${each.confidence} confidence`,
                Patch: each.patch_id && (
                  <Link className="link" prefetch={false} href={`/patches/${each.patch_id}`}>
                    See the diff
                  </Link>
                ),
              }}
            />
            {each.tries.length > 0 && (
              <Disclosure summary={`The model's tries (${each.tries.length})`}>
                <ModelTries tries={each.tries} />
              </Disclosure>
            )}
          </li>
        )}
      </Batched>
    </ol>
  );
}

type Route = Partial<
  Pick<
    Recovery,
    "backtrack_target_step_id" | "alternative_branch_id" | "alternative_branch_rationale" | "lessons_from_dead_end"
  >
>;

export function routeFacts(run: RunView, route: Route): Record<string, ReactNode> {
  const { backtrack_target_step_id: target, alternative_branch_id: branch, lessons_from_dead_end: lesson } = route;
  return {
    "Back to": target && <StepLinks run={run} ids={[target]} />,
    Instead: branch && (
      <>
        <code className="text-xs font-semibold">
          <Line>{branch}</Line>
        </code>
        <p className="text-muted">
          <Text>{route.alternative_branch_rationale ?? ""}</Text>
        </p>
      </>
    ),
    Lesson: lesson && <Text>{lesson}</Text>,
  };
}
