import type { ReactNode } from "react";
import { DECISION_BANDS_S } from "@/lib/contract/insights";
import { count } from "@/lib/core/text";
import { REASON } from "../ui/looks";
import { Bars } from "./bars";
import { Columns } from "./columns";
import { Figure } from "./figure";
import type { FigureProps } from "./figure-props";
import { span, whole } from "./format";

export function EscalationFigures({ insights, behind }: FigureProps): ReactNode {
  const { total, unresolved, over_time, by_reason, by_tool, by_cause } = insights.escalations;
  const empty = total === 0 && "No escalation was opened in this period.";
  return (
    <div className="grid grid-cols-1 gap-3 @2xl:grid-cols-2 @5xl:grid-cols-10">
      <Figure
        title="Escalations"
        definition="Each time that a run needed a person, by when it was opened."
        headline={[whole(total), `opened, ${whole(unresolved)} still unresolved`]}
        empty={empty}
        link={{ label: "See the escalations", href: behind({ kind: "opened" }) }}
        className="@2xl:col-span-2 @5xl:col-span-6"
      >
        <Columns range={insights} values={over_time} noun="escalation" />
      </Figure>
      <TimeToDecide insights={insights} behind={behind} />
      <Figure
        title="By reason"
        className="@5xl:col-span-3"
        definition="Why the run could not go on alone."
        empty={empty}
      >
        <Bars
          of="Reason"
          total={total}
          bars={by_reason.map(({ reason, count }) => ({
            label: REASON[reason],
            value: count,
            href: behind({ kind: "opened", reason }),
          }))}
        />
      </Figure>
      <Figure
        title="By tool"
        className="@5xl:col-span-3"
        definition="The tools escalated most, up to eight."
        empty={empty || (by_tool.length === 0 && "None of the escalations was about a tool.")}
      >
        <Bars
          of="Tool"
          total={total}
          bars={by_tool.map(({ tool, count }) => ({
            label: tool,
            value: count,
            href: behind({ kind: "opened", tool }),
          }))}
        />
      </Figure>
      <Figure
        title="By cause"
        className="@5xl:col-span-4"
        definition="The same tool and error, ids and amounts aside; up to eight."
        empty={empty}
      >
        <Bars
          of="Cause"
          total={total}
          bars={by_cause.map(({ fingerprint, reason, tool, example, count }) => ({
            label: tool ?? REASON[reason],
            detail: reason === "APPROVAL_REQUIRED" ? REASON[reason] : example,
            value: count,
            href: behind({ kind: "opened", reason, fingerprint }),
          }))}
        />
      </Figure>
    </div>
  );
}

function TimeToDecide({ insights, behind }: FigureProps): ReactNode {
  const { total, median_ms, p90_ms, bands } = insights.time_to_decide;
  const ends = DECISION_BANDS_S.map((seconds) => span(seconds * 1000));
  const labels = [
    `Under ${ends[0]}`,
    ...ends.map((end, index) => `${end} ${ends[index + 1] ? `to ${ends[index + 1]}` : "or more"}`),
  ];
  const slowest = bands.findLastIndex((value) => value > 0);
  return (
    <Figure
      title="Time to decide"
      className="@5xl:col-span-4"
      definition="From an escalation's opening until a person resolved it."
      headline={[span(median_ms ?? 0), `median; 90% within ${span(p90_ms ?? 0)}`]}
      empty={total === 0 && "Nobody resolved an escalation in this period."}
      link={{ label: `See the ${count(total, "decision")}`, href: behind({ kind: "resolved" }) }}
    >
      <Bars
        of="Time"
        total={total}
        bars={labels.slice(0, Math.max(3, slowest + 1)).map((label, index) => ({ label, value: bands[index] ?? 0 }))}
      />
    </Figure>
  );
}
