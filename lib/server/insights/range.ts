import type { z } from "zod";
import type { timeRange } from "../../contract/audit";
import { invalid } from "../../core/refusal";
import { DAY_MS, endOf } from "../audit/time-range";

const HOUR_MS = 3_600_000;
const WEEK_MS = 7 * DAY_MS;
const DEFAULT_DAYS = 30;
const MOST_PERIODS = 120;

/** In milliseconds since 1970, with both ends included. Every query takes `from` as $1 and `to` as $2. */
export interface Range {
  from: number;
  to: number;
  periodMs: number;
  periods: number;
}

export const FROM = "to_timestamp($1::float8 / 1000)";
export const within = (column: string): string => `${column} BETWEEN ${FROM} AND to_timestamp($2::float8 / 1000)`;

export function rangeOf(query: z.infer<typeof timeRange>, now: number): Range {
  const to = query.to === undefined ? now : endOf(query.to);
  const from = query.from === undefined ? to + 1 - DEFAULT_DAYS * DAY_MS : Date.parse(query.from);
  if (from > to) {
    const message = `The range starts at ${new Date(from).toISOString()}, after its end at ${new Date(to).toISOString()}.`;
    throw invalid("invalid_range", [{ code: "invalid_range", path: "/from", message }]);
  }
  const span = to + 1 - from;
  const weeks = Math.ceil(span / WEEK_MS / MOST_PERIODS);
  const periodMs = span <= 2 * DAY_MS ? HOUR_MS : span <= MOST_PERIODS * DAY_MS ? DAY_MS : weeks * WEEK_MS;
  // The hour that the end of summer time adds to a range of local days joins its last day.
  const slack = periodMs === HOUR_MS ? 0 : HOUR_MS;
  return { from, to, periodMs, periods: Math.ceil((span - slack) / periodMs) };
}

/** SQL for the period, from 0, that a time within the range falls in. */
export function periodOf(column: string, { periodMs, periods }: Range): string {
  return `least(floor((round(date_part('epoch', ${column}) * 1000) - $1::float8) / ${periodMs}), ${periods - 1})::int`;
}

/** A value for each of `length` places, with 0 where no row has that `index`. */
export function dense(length: number, rows: { index: number | null; value: number }[]): number[] {
  const values = new Map(rows.map(({ index, value }) => [index, value]));
  return Array.from({ length }, (_, index) => values.get(index) ?? 0);
}
