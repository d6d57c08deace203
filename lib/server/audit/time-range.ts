export const DAY_MS = 86_400_000;

/** The last millisecond of a range that ends at `to`, a time or a UTC date. */
export function endOf(to: string): number {
  return Date.parse(to) + (to.includes("T") ? 0 : DAY_MS - 1);
}
