import { duration } from "../ui/time";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const whole = (value: number): string => value.toLocaleString("en");
export const compact = (value: number): string => (value < 100_000 ? whole(value) : COMPACT.format(value));

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Of a `total` above 0. Rounding never turns some into none, or most into all. */
export function percent(part: number, total: number): string {
  const rounded = Math.round((100 * part) / total);
  if (rounded === 0 && part > 0) return "<1%";
  return rounded === 100 && part < total ? ">99%" : `${rounded}%`;
}

/** With a second unit, since "1 h" would stand for anything up to two. */
export function span(ms: number): string {
  if (ms < 60_000) return duration(ms);
  const seconds = Math.round(ms / 1000);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit)) as [
    number,
    number,
    number,
  ];
  const and = (rest: number, unit: string): string => (rest > 0 ? ` ${rest} ${unit}` : "");
  if (hours === 0) return `${minutes} min${and(seconds % 60, "s")}`;
  return days < 2 ? `${hours} h${and(minutes % 60, "min")}` : `${days} days${and(hours % 24, "h")}`;
}
