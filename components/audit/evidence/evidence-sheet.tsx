import { Eraser, ShieldCheck, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import type { RunEvidence } from "@/lib/contract/audit";
import type { Actor } from "@/lib/core/actor";
import { clip, count } from "@/lib/core/text";
import { RISK, RUN_STATUS } from "../../ui/looks";
import { Notice } from "../../ui/notice";
import { Facts } from "../../ui/section";
import { Line, Text } from "../../values/text";
import { Who } from "../sentence";
import { Calls } from "./calls";
import { Decisions } from "./decisions";
import { Excerpt, Utc } from "./parts";

interface EvidenceSheetProps {
  evidence: RunEvidence;
  reader: Actor;
  /** Every row at once, as on paper. */
  whole?: boolean;
}

export function EvidenceSheet({ evidence, reader, whole }: EvidenceSheetProps): ReactNode {
  const { run, asked, decisions, calls, head, verification, made_at } = evidence;
  const fault = verification.first_fault;
  const labels = Object.entries(run.labels).map(([key, value]) => `${key}=${value}`);
  const people = new Set(
    decisions.filter(({ event }) => event.actor.type === "user").map(({ event }) => event.actor.id),
  );
  return (
    <article className="@container space-y-7">
      <header className="space-y-3">
        <div className="space-y-1">
          <p className="text-xs font-medium tracking-wide text-muted uppercase">Signalbox · Evidence on a run</p>
          <h2 className="text-xl font-semibold tracking-tight wrap-anywhere">
            <Line>{asked.goal}</Line>
          </h2>
          <p className="text-xs text-muted">
            Made <Utc at={made_at} /> for <Who actor={reader} />. It covers events 1 to {head.seq}
            {run.ended_at === null ? ", and the run had not ended." : ", to the run's end."}
          </p>
        </div>
        <Notice
          tone={fault ? "bad" : "good"}
          icon={fault ? ShieldX : ShieldCheck}
          title={fault ? "This run's record does not verify. Do not rely on this page." : "This run's record verifies."}
        >
          <p>
            {fault
              ? `Event ${fault.seq}: ${fault.message}`
              : "Each event matches its hash and links to the one before it, and none is missing."}
          </p>
          <p className="text-xs">
            Head hash <code className="break-all">{head.hash}</code>
          </p>
        </Notice>
        {run.erased && (
          <Notice tone="neutral" icon={Eraser} title="The run's content was erased.">
            <p>
              {run.erased.cause === "retention" ? "By the retention period" : <Line>{`By ${run.erased.by.name}`}</Line>}
              , at <Utc at={run.erased.at} />. Its goal, arguments and notes are gone from this page.
            </p>
          </Notice>
        )}
      </header>

      <Part title="1. What was asked">
        <div className="pt-2.5">
          <Facts
            facts={{
              Goal: <Excerpt text={asked.goal} seq={1} />,
              Constraints: asked.constraints.length > 0 && <Excerpt text={asked.constraints.join("\n")} seq={1} />,
              "Goal as patched": run.goal !== asked.goal && <Text>{clip(run.goal, 4000)}</Text>,
              [run.imported ? "Imported by" : "Agent"]: <Text>{run.agent.name}</Text>,
              Risk: RISK[run.risk_level].label,
              Labels: labels.length > 0 && <Excerpt text={labels.join(", ")} seq={1} />,
              [run.imported ? "Imported" : "Started"]: <Utc at={run.created_at} />,
              Outcome: !run.imported && (
                <>
                  {RUN_STATUS[run.status].label}
                  {run.ended_at && (
                    <>
                      {" "}
                      at <Utc at={run.ended_at} />
                    </>
                  )}
                  , with {run.finished_step_count.toLocaleString("en")} of {count(run.step_count, "step")} finished
                </>
              ),
              Run: <code className="text-xs">{run.id}</code>,
              "Sub-agent of": run.parent_run_id && <code className="text-xs">{run.parent_run_id}</code>,
            }}
          />
        </div>
      </Part>

      <Part title="2. Who decided what" aside={`${people.size} ${people.size === 1 ? "person" : "people"}`}>
        {decisions.length === 0 ? (
          <p className="pt-2.5 text-muted">Nothing was brought to a person, and nobody changed the run.</p>
        ) : (
          <Decisions decisions={decisions} whole={whole} />
        )}
      </Part>

      <Part title="3. Calls with side effects" aside={run.erased ? "Erased" : count(calls.length, "call")}>
        {calls.length === 0 ? (
          <p className="pt-2.5 text-muted">
            {run.erased
              ? "The run’s content was erased. Its history still names each tool that it called."
              : "The run called no tool that writes, moves money or deletes."}
          </p>
        ) : (
          <Calls evidence={evidence} whole={whole} />
        )}
      </Part>

      <Part title="4. How to check this">
        <div className="break-inside-avoid space-y-1.5 pt-2.5 text-xs text-muted">
          <p>
            Export this run's record, and run <code className="text-ink">signalbox audit verify FILE</code>, which needs
            no server. Event {head.seq} of the export must have the head hash above. That hash depends on every event
            before it, so a later change to any of them would show.
          </p>
          <p>
            A digest names exactly what a person had before them, and an approval of anything else is refused. Outcomes
            are as the agent reported them. What looks like a secret is masked here, and whole in the export.
          </p>
        </div>
      </Part>
    </article>
  );
}

function Part({ title, aside, children }: { title: string; aside?: string; children: ReactNode }): ReactNode {
  return (
    <section>
      <div className="flex break-after-avoid items-baseline justify-between gap-3 border-b border-edge pb-1.5">
        <h3 className="text-base font-semibold">{title}</h3>
        <span className="text-xs text-muted">{aside}</span>
      </div>
      {children}
    </section>
  );
}
