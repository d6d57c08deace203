import { Info, Lock, LockOpen, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Trial } from "@/lib/contract/policy";
import { count } from "@/lib/core/text";
import { Badge } from "../../ui/badge";
import { Link } from "../../ui/link";
import { Notice } from "../../ui/notice";
import { Disclosure, Section } from "../../ui/section";
import type { Look } from "../../ui/tone";
import { Arguments } from "../../values/call";
import { Line, Text } from "../../values/text";

type Example = Trial["examples"][number];

const OUTCOME: Record<Example["change"], Look> = {
  no_longer_stopped: { label: "No longer held", tone: "bad", icon: LockOpen },
  newly_stopped: { label: "Newly held", tone: "warn", icon: Lock },
  still_stopped: { label: "Still held", tone: "neutral", icon: Lock },
};

export function TrialResult({ trial }: { trial: Trial }): ReactNode {
  if (trial.calls === 0) return <Notice tone="neutral" icon={Info} title="There are no past calls to try it on yet." />;
  const figures = {
    "Would be held": trial.stopped,
    "Newly held": trial.newly_stopped,
    "No longer held": trial.no_longer_stopped,
  };
  const examples = Object.keys(OUTCOME).flatMap((change) => trial.examples.filter((it) => it.change === change));
  const unclear = trial.rules.filter((rule) => rule.not_evaluated > 0);
  return (
    <>
      <Section
        title={`Tried on ${count(trial.calls, "call")} in the last ${count(trial.runs, "run")}${trial.complete ? "" : ", where it stopped early"}`}
      >
        <dl className="card grid grid-cols-3 divide-x">
          {Object.entries(figures).map(([label, figure]) => (
            <div key={label} className="flex flex-col justify-between px-3 py-2">
              <dt className="text-xs text-muted">{label}</dt>
              <dd className="text-xl font-semibold tabular-nums">{figure.toLocaleString("en")}</dd>
            </div>
          ))}
        </dl>
        <ul aria-label="Rules" className="card divide-y empty:hidden">
          {trial.rules.map(({ name, stopped }) => (
            <li key={name} className="flex justify-between gap-3 px-3 py-1.5">
              <span className="min-w-0 wrap-anywhere">
                <Line>{name}</Line>
              </span>
              <span className="shrink-0 text-muted tabular-nums">{count(stopped, "call")}</span>
            </li>
          ))}
        </ul>
      </Section>
      {unclear.map(({ name, not_evaluated }) => (
        <Notice
          key={name}
          tone="warn"
          icon={TriangleAlert}
          title={<Text>{`“${name}” could not be evaluated for ${count(not_evaluated, "call")}`}</Text>}
        >
          <p>
            Those calls would wait. Name the rule’s tools, or begin with a test such as{" "}
            <code className="text-xs">has(args.amount)</code>.
          </p>
        </Notice>
      ))}
      {examples.length > 0 && (
        <Section title="Examples">
          <ul aria-label="Examples" className="card divide-y">
            {examples.map((example) => (
              <ExampleRow key={`${example.run_id} ${example.step_id}`} example={example} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function ExampleRow({
  example: { change, tool, goal, run_id, step_id, args, rules },
}: {
  example: Example;
}): ReactNode {
  return (
    <li className="px-2 py-1.5">
      <Disclosure
        summary={
          <>
            <Badge look={OUTCOME[change]} />
            <span className="line-clamp-2 min-w-0 pl-1 font-normal wrap-anywhere">
              <code className="font-semibold text-ink">
                <Line>{tool}</Line>
              </code>{" "}
              <Line>{goal}</Line>
            </span>
          </>
        }
      >
        <div className="card">
          <Arguments args={args} />
        </div>
        {rules.map(({ name, problem }) => (
          <p key={name} className="text-muted">
            <Text>{problem ? `${name} could not be evaluated: ${problem}` : `Held by ${name}`}</Text>
          </p>
        ))}
        <Link href={`/runs/${run_id}?step=${encodeURIComponent(step_id)}`} className="link inline-block min-h-6">
          Open the run
        </Link>
      </Disclosure>
    </li>
  );
}
