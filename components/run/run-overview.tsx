import Link from "next/link";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchSummary } from "@/lib/contract/patches";
import type { RunView } from "@/lib/contract/runs";
import { useLive } from "../api/queries";
import { withParams } from "../api/request";
import { LastCheck } from "../check/last-check";
import { RunBacktracks } from "../dead-end/backtracks";
import { LastRejection } from "../patch/last-rejection";
import { patchTitle } from "../patch/patch-body";
import { escalationTitle } from "../queue/items";
import { Badge } from "../ui/badge";
import { EFFECT, PATCH_STATUS, REASON, RISK, URGENCY } from "../ui/looks";
import { Batched, Disclosure, Facts, Section } from "../ui/section";
import { Time } from "../ui/time";
import type { Look } from "../ui/tone";
import { Line, Text } from "../values/text";
import { Block } from "../values/value";

export function RunOverview({ run }: { run: RunView }): ReactNode {
  const escalations =
    useLive<Page<EscalationView>>("/escalations", { run_id: run.id, status: "open,claimed" }).data?.data ?? [];
  const patches = useLive<Page<PatchSummary>>("/patches", { run_id: run.id }).data?.data ?? [];
  const labels = Object.entries(run.labels).map(([key, value]) => `${key}=${value}`);
  return (
    <>
      <h2 className="sr-only">About the run</h2>
      <LastRejection runId={run.id} />
      <Links
        title="Needs a person"
        links={escalations.map((each) => ({
          href: withParams("/", { escalation: each.id }),
          text: escalationTitle(each),
          look: { ...URGENCY[each.urgency], label: REASON[each.reason] },
        }))}
      />
      <LastCheck run={run} />
      <RunBacktracks run={run} />
      <Section title="Details">
        <Facts
          facts={{
            Goal: <Text>{run.goal}</Text>,
            Kind: run.imported
              ? "Imported from a trace"
              : run.open
                ? "Open: each call becomes a step"
                : `Planned, version ${run.plan_version}`,
            "Risk level": <Badge look={RISK[run.risk_level]} />,
            Labels: labels.length > 0 && <Text>{labels.join("\n")}</Text>,
            [run.imported ? "Imported" : "Started"]: <Time at={run.created_at} />,
            Ended: run.ended_at && !run.imported && <Time at={run.ended_at} />,
            "Part of": run.parent_run_id && (
              <Link className="link" href={`/runs/${encodeURIComponent(run.parent_run_id)}`}>
                Its parent run
              </Link>
            ),
          }}
        />
      </Section>
      <Sentences title="Constraints" texts={run.constraints} />
      <Sentences title="What the agent was told" texts={run.guidance.map(({ text }) => text)} />
      {run.output !== null && (
        <Section title="Output">
          <Block label="The run's output" value={run.output} />
        </Section>
      )}
      <Links
        title="Patches"
        links={patches.map((each) => ({
          href: `?patch=${each.id}`,
          text: patchTitle(each),
          look: PATCH_STATUS[each.status],
        }))}
      />
      <Disclosure summary={`Tools (${run.tools.length})`}>
        <ul className="card divide-y">
          <Batched items={run.tools}>
            {({ name, effect }) => (
              <li key={name} className="flex items-center justify-between gap-2 px-3 py-1.5">
                <code className="min-w-0 text-xs">
                  <Text>{name}</Text>
                </code>
                <Badge look={EFFECT[effect]} />
              </li>
            )}
          </Batched>
        </ul>
      </Disclosure>
    </>
  );
}

function Sentences({ title, texts }: { title: string; texts: string[] }): ReactNode {
  if (texts.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="space-y-1.5">
        <Batched items={texts}>
          {(text, index) => (
            <li key={index} className="border-l-2 pl-2.5">
              <Text>{text}</Text>
            </li>
          )}
        </Batched>
      </ul>
    </Section>
  );
}

function Links({ title, links }: { title: string; links: { href: string; text: string; look: Look }[] }): ReactNode {
  if (links.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="card divide-y overflow-hidden">
        {links.map(({ href, text, look }) => (
          <li key={href}>
            <Link
              href={href}
              prefetch={false}
              className="flex items-center justify-between gap-2 px-3 py-2 -outline-offset-2 hover:bg-canvas"
            >
              <span className="truncate font-medium">
                <Line>{text}</Line>
              </span>
              <Badge look={look} />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}
