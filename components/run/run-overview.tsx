import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchSummary } from "@/lib/contract/patches";
import type { RunSummary, RunView } from "@/lib/contract/runs";
import { clip } from "@/lib/core/text";
import { useLive } from "../api/queries";
import { withParams } from "../api/request";
import { LastCheck } from "../check/last-check";
import { RunBacktracks } from "../dead-end/backtracks";
import { LastRejection } from "../patch/last-rejection";
import { patchTitle } from "../patch/patch-body";
import { escalationTitle } from "../queue/items";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { EFFECT, PATCH_STATUS, REASON, RISK, RUN_STATUS, URGENCY } from "../ui/looks";
import { Batched, Disclosure, Facts, Section } from "../ui/section";
import { Ago, Time } from "../ui/time";
import type { Look } from "../ui/tone";
import { CutLine, Line, Text } from "../values/text";
import { Block } from "../values/value";

const MOST_ESCALATIONS = 6;
const MOST_SUB_AGENTS = 20;

export function RunOverview({ run }: { run: RunView }): ReactNode {
  const escalations =
    useLive<Page<EscalationView>>("/escalations", { run_id: run.id, status: "open,claimed", limit: MOST_ESCALATIONS })
      .data?.data ?? [];
  const patches = useLive<Page<PatchSummary>>("/patches", { run_id: run.id }).data?.data ?? [];
  const children = useLive<Page<RunSummary>>("/runs", { parent_run_id: run.id, limit: MOST_SUB_AGENTS }).data;
  const labels = Object.entries(run.labels).map(([key, value]) => `${key}=${value}`);
  return (
    <>
      <h2 className="sr-only">About the run</h2>
      <LastRejection runId={run.id} />
      <Links
        title="Needs a person"
        aside={
          run.open_escalation_count > MOST_ESCALATIONS &&
          `The ${MOST_ESCALATIONS} most urgent of ${run.open_escalation_count.toLocaleString("en")}`
        }
        links={escalations.map((each) => ({
          href: withParams("/", { escalation: each.id }),
          text: escalationTitle(each),
          look: { ...URGENCY[each.urgency], label: REASON[each.reason] },
        }))}
      />
      <LastCheck run={run} />
      <RunBacktracks run={run} />
      <Links
        title="Sub-agents"
        aside={
          children?.next_cursor && (
            <Link className="link" href={withParams("/runs", { parent_run_id: run.id })}>
              See all
            </Link>
          )
        }
        links={(children?.data ?? []).map((each) => ({
          href: `/runs/${each.id}`,
          text: each.goal,
          look: RUN_STATUS[each.status],
          detail: (
            <>
              <Line>{clip(each.agent.name, 30)}</Line>, last heard <Ago at={each.last_seen_at} />
            </>
          ),
        }))}
      />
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
            Labels:
              labels.length > 0 &&
              labels.map((label) => (
                <Link key={label} className="link block min-h-6" prefetch={false} href={withParams("/runs", { label })}>
                  <CutLine>{label}</CutLine>
                </Link>
              )),
            [run.imported ? "Imported" : "Started"]: <Time at={run.created_at} />,
            Ended: run.ended_at && !run.imported && <Time at={run.ended_at} />,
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
      {run.tools.length > 0 && (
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
      )}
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

interface LinksProps {
  title: string;
  aside?: ReactNode;
  links: { href: string; text: string; look: Look; detail?: ReactNode }[];
}

function Links({ title, aside, links }: LinksProps): ReactNode {
  if (links.length === 0) return null;
  return (
    <Section title={title} aside={aside}>
      <ul aria-label={title} className="card divide-y overflow-hidden">
        {links.map(({ href, text, look, detail }) => (
          <li key={href}>
            <Link
              href={href}
              prefetch={false}
              className="flex items-center justify-between gap-2 px-3 py-2 -outline-offset-2 hover:bg-canvas"
            >
              <span className="min-w-0">
                <CutLine className="font-medium">{text}</CutLine>
                {detail && <span className="block truncate text-xs text-muted">{detail}</span>}
              </span>
              <Badge look={look} />
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}
