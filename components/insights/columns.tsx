import clsx from "clsx";
import { useState, type ReactNode } from "react";
import type { Insights } from "@/lib/contract/insights";
import { count } from "@/lib/core/text";
import { Disclosure } from "../ui/section";
import { compact, whole } from "./format";

const HOUR_S = 3600;
const DAY_S = 86_400;
const HOUR = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric" });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

interface ColumnsProps {
  range: Pick<Insights, "from" | "period_s">;
  values: number[];
  /** What is counted, in the singular. */
  noun: string;
}

/** A count for each period of the range, with the same numbers in a table under it. */
export function Columns({ range: { from, period_s }, values, noun }: ColumnsProps): ReactNode {
  const [pointed, setPointed] = useState<number | null>(null);
  const nameOf = (index: number): string => {
    const start = Date.parse(from) + index * period_s * 1000;
    if (period_s === HOUR_S) return HOUR.format(start);
    // Two hours in, so that a change of the clocks does not name the day before.
    const inside = start + 2 * HOUR_S * 1000;
    return period_s === DAY_S ? DAY.format(inside) : `From ${DATE.format(inside)}`;
  };
  const period = period_s === HOUR_S ? "hour" : period_s === DAY_S ? "day" : `${period_s / DAY_S} days`;
  const most = Math.max(...values);
  const shown = pointed ?? values.indexOf(most);
  const readout = `${pointed === null ? "Most: " : ""}${nameOf(shown)}, ${count(values[shown] ?? 0, noun)}`;

  return (
    <div className="flex flex-1 flex-col gap-1">
      <div
        role="img"
        aria-label={`A column for each ${period}. ${readout}.`}
        className="grid flex-1 grid-cols-[auto_minmax(0,1fr)] grid-rows-[auto_1fr_auto] gap-x-2 gap-y-1 text-xs text-muted tabular-nums"
      >
        <p className="col-start-2 flex justify-between gap-2">
          <span>Per {period}</span>
          <span className={clsx(pointed !== null && "font-medium text-ink")}>{readout}</span>
        </p>
        <p className="col-start-1 -my-2 flex flex-col justify-between text-right">
          <span>{compact(most)}</span>
          <span>0</span>
        </p>
        <div
          onPointerLeave={() => setPointed(null)}
          className="flex min-h-32 border-t border-b border-b-edge [border-top-style:dashed]"
        >
          {values.map((value, index) => (
            <div
              key={index}
              onPointerEnter={() => setPointed(index)}
              className={clsx("relative flex-1", index === pointed && "bg-subtle")}
            >
              {value > 0 && (
                <div
                  style={{ height: `${(100 * value) / most}%` }}
                  className="absolute inset-x-[12%] bottom-0 mx-auto min-h-0.5 max-w-12 rounded-t-xs bg-solid forced-colors:bg-[CanvasText] print:[print-color-adjust:exact]"
                />
              )}
            </div>
          ))}
        </div>
        <p className="col-start-2 flex justify-between">
          <span>{nameOf(0)}</span>
          <span>{values.length > 1 && nameOf(values.length - 1)}</span>
        </p>
      </div>
      <Disclosure summary="As a table">
        <table className="w-full max-w-xs text-xs">
          <caption className="caption-bottom pt-1 text-left text-muted">Periods with none are left out.</caption>
          <thead>
            <tr className="text-muted *:font-medium">
              <th className="text-left">When</th>
              <th className="text-right capitalize">{noun}s</th>
            </tr>
          </thead>
          <tbody>
            {values.map(
              (value, index) =>
                value > 0 && (
                  <tr key={index} className="border-t *:py-0.5">
                    <td>{nameOf(index)}</td>
                    <td className="text-right tabular-nums">{whole(value)}</td>
                  </tr>
                ),
            )}
          </tbody>
        </table>
      </Disclosure>
    </div>
  );
}
