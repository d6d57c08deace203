import type { ReactNode } from "react";
import { PROCEDURES } from "../audit/procedures";
import { Link } from "../ui/link";
import { Columns } from "./columns";
import { Figure } from "./figure";
import type { FigureProps } from "./figure-props";
import { compact, percent, span, sum, whole } from "./format";

const tries = (amount: number): string => `${whole(amount)} ${amount === 1 ? "try" : "tries"}`;

export function ModelFigures({ insights, behind }: FigureProps): ReactNode {
  const { over_time, by_procedure: rows } = insights.model;
  const total = (field: Exclude<keyof (typeof rows)[number], "procedure">): number =>
    sum(rows.map((row) => row[field] ?? 0));
  const [all, uncounted] = [total("tries"), total("uncounted")];
  const empty = all === 0 && "The model was not asked in this period.";
  const split = `${compact(total("prompt_tokens"))} sent and ${compact(total("completion_tokens"))} received`;
  return (
    <div className="grid grid-cols-1 gap-3 @4xl:grid-cols-2">
      <Figure
        title="Model tokens"
        definition="Prompt and completion tokens of every try, as the endpoint counted them."
        headline={[compact(sum(over_time)), uncounted > 0 ? `${split}; ${tries(uncounted)} uncounted` : split]}
        empty={empty || (sum(over_time) === 0 && `The record has no count of tokens for the ${tries(all)}.`)}
      >
        <Columns range={insights} values={over_time} noun="token" />
      </Figure>
      <Figure
        title="Model time"
        definition="How long Signalbox waited for the model, and how many replies were usable."
        headline={
          rows.some(({ total_ms }) => total_ms !== null) ? [span(total("total_ms")), `over ${tries(all)}`] : undefined
        }
        empty={empty}
        link={{ label: "See every try", href: behind({ kind: "model" }) }}
      >
        <table className="w-full">
          <thead>
            <tr className="text-xs text-muted *:pb-1 *:font-medium *:not-first:pl-2 *:not-first:text-right">
              <th className="text-left">Task</th>
              <th>Tries</th>
              <th>Usable</th>
              <th>Median</th>
              <th>Tokens</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(({ procedure, median_ms, ...row }) => (
              <tr key={procedure} className="border-t tabular-nums *:py-1.5 *:not-first:pl-2 *:not-first:text-right">
                <th scope="row" className="text-left font-normal">
                  {procedure === null ? (
                    "Not recorded"
                  ) : (
                    <Link
                      prefetch={false}
                      className="hover:text-accent hover:underline"
                      href={behind({ kind: "model", procedure })}
                    >
                      {PROCEDURES.get(procedure)?.label ?? procedure}
                    </Link>
                  )}
                </th>
                <td>{whole(row.tries)}</td>
                <td>{percent(row.valid, row.tries)}</td>
                <td className="whitespace-nowrap">{median_ms === null ? "Unknown" : span(median_ms)}</td>
                <td>{row.uncounted === row.tries ? "Unknown" : compact(row.prompt_tokens + row.completion_tokens)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Figure>
    </div>
  );
}
