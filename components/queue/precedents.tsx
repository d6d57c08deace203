import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Precedent } from "@/lib/contract/incidents";
import { stringifyJson } from "@/lib/core/json";
import { count } from "@/lib/core/text";
import { useLiveWhen } from "../api/queries";
import { Button } from "../ui/button";
import { Section } from "../ui/section";
import { Ago } from "../ui/time";
import { useArmed } from "../ui/use-armed";
import { useKeys } from "../ui/use-keys";
import { useSettled } from "../ui/use-settled";
import { Line } from "../values/text";
import { ACTIONS, outcomeOf } from "./actions";
import { ItemLink } from "./item-link";
import type { Decision } from "./use-decision";

const MOST = 3;

export function usePrecedents(escalationId: string, wanted: boolean): Precedent[] {
  const query = useLiveWhen<Page<Precedent>>(wanted, `/escalations/${escalationId}/precedents`);
  return query.data?.data.slice(0, MOST) ?? [];
}

interface PrecedentsProps {
  escalation: EscalationView;
  /** Unset where nothing can be decided now. */
  decision: Decision | undefined;
  /** Proposes an earlier patch again. */
  repeat: { isPending: boolean; mutate: (patchId: string) => void };
}

/** How this cause was resolved before, and what came of it. A digit does the same again. */
export function Precedents({ escalation, decision, repeat }: PrecedentsProps): ReactNode {
  const precedents = usePrecedents(escalation.id, useSettled());
  const quiet = useArmed(precedents.map(({ escalation_id }) => escalation_id).join());
  const armed = quiet && !!decision?.armed && !repeat.isPending;

  const fits = ({ action, reusable }: Precedent): boolean =>
    reusable && decision !== undefined && (action === "patched" || decision.offered.includes(action));
  function reuse(precedent: Precedent): void {
    if (!armed) return;
    if (precedent.action !== "patched") decision?.start(precedent.action, precedent);
    else if (precedent.patch) repeat.mutate(precedent.patch.id);
  }
  const titleOf = ({ action }: Precedent): string => (action === "patched" ? "Patched" : outcomeOf(action, escalation));
  useKeys(
    Object.fromEntries(
      precedents.map((each, index) => [
        index + 1,
        fits(each) && { label: `Reuse a precedent: ${titleOf(each)}`, group: "Decide", run: () => reuse(each) },
      ]),
    ),
  );

  if (precedents.length === 0) return null;
  return (
    <Section title="How this was resolved before">
      <ul aria-label="Precedents" className="card divide-y">
        {precedents.map((precedent, index) => {
          const { escalation_id, action, by, at, times } = precedent;
          const Icon = action === "patched" ? FileDiff : ACTIONS[action].icon;
          return (
            <li key={escalation_id} className="flex items-center gap-2.5 py-1.5 pr-2 pl-3">
              <Icon className="text-muted" />
              <div className="min-w-0 flex-1">
                <p className="truncate">
                  <ItemLink to={{ kind: "escalation", id: escalation_id }} className="font-medium hover:underline">
                    {titleOf(precedent)}
                  </ItemLink>{" "}
                  <Line>{detailOf(precedent)}</Line>
                </p>
                <p className="text-xs text-muted">
                  <Outcomes precedent={precedent} /> · {times > 1 ? `${count(times, "time")}, last by` : "By"} {by.name}
                  , <Ago at={at} />
                </p>
              </div>
              {fits(precedent) && (
                <Button
                  shortcut={String(index + 1)}
                  busy={repeat.isPending && action === "patched"}
                  aria-disabled={!armed}
                  onClick={() => reuse(precedent)}
                >
                  Reuse
                </Button>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function detailOf({ action, patch, output, answer, note }: Precedent): string {
  const words = patch?.instruction ?? patch?.summary ?? note;
  const value = action === "provide_output" ? output : action === "answer" ? answer : undefined;
  return [value !== undefined && stringifyJson(value), words && `“${words}”`].filter(Boolean).join(" ");
}

function Outcomes({ precedent: { outcomes } }: { precedent: Precedent }): ReactNode {
  const { succeeded, aborted, unfinished } = outcomes;
  const parts = [
    succeeded > 0 && `${count(succeeded, "run")} then succeeded`,
    aborted > 0 && `${count(aborted, "run")} aborted`,
    unfinished > 0 && `${count(unfinished, "run")} not finished`,
  ];
  const tone = aborted > succeeded ? "font-medium text-bad" : succeeded > 0 ? "font-medium text-good" : undefined;
  return <span className={tone}>{parts.filter(Boolean).join(", ")}</span>;
}
