import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "../ui/link";
import { Line } from "../values/text";
import { percent, whole } from "./format";

export interface Bar {
  label: string;
  detail?: string;
  value: number;
  href?: string;
}

interface BarsProps {
  /** What a row is, as the table's first heading. */
  of: string;
  bars: Bar[];
  /** What the shares are of. */
  total: number;
  /** The bars are the parts of the total, drawn against it with the first to the fore. Else the longest fills a row. */
  parts?: boolean;
}

/** A bar chart that is a table, so that it reads the same without sight or colour. */
export function Bars({ of, bars, total, parts }: BarsProps): ReactNode {
  const longest = parts ? total : Math.max(1, ...bars.map(({ value }) => value));
  return (
    <table className="w-full table-fixed">
      <colgroup>
        <col />
        <col className="w-14" />
        <col className="w-11" />
      </colgroup>
      <thead>
        <tr>
          {[of, "Count", "Share"].map((heading) => (
            <th key={heading} scope="col" className="p-0">
              <span className="sr-only">{heading}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {bars.map(({ label, detail, value, href }, index) => {
          const name = (
            <>
              <Line>{label}</Line>
              {detail && (
                <span className="text-muted">
                  {" · "}
                  <Line>{detail}</Line>
                </span>
              )}
            </>
          );
          return (
            <tr key={index} className="*:pb-1.5 *:align-top *:leading-6">
              <th scope="row" className="text-left font-normal" title={[label, detail].filter(Boolean).join(" · ")}>
                {href ? (
                  <Link
                    href={href}
                    prefetch={false}
                    className="block truncate rounded hover:text-accent hover:underline"
                  >
                    {name}
                  </Link>
                ) : (
                  <span className="block truncate">{name}</span>
                )}
                <span className={clsx("block h-1.5 rounded-full", parts && "bg-subtle")}>
                  {value > 0 && (
                    <span
                      style={{ width: `${(100 * value) / longest}%` }}
                      className={clsx(
                        "block h-full min-w-1.5 rounded-full forced-colors:bg-[CanvasText] print:[print-color-adjust:exact]",
                        parts && index > 0 ? "bg-edge" : "bg-solid",
                      )}
                    />
                  )}
                </span>
              </th>
              <td className="text-right font-medium tabular-nums">{whole(value)}</td>
              <td className="text-right text-xs text-muted tabular-nums">{percent(value, total)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
