export interface SnoozeTime {
  label: string;
  until: (now: Date) => Date;
}

const MORNING = 9;
const UNITS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

function after(amount: number, unit: keyof typeof UNITS): SnoozeTime {
  return {
    label: `${amount} ${unit}${amount === 1 ? "" : "s"}`,
    until: (now) => new Date(now.getTime() + amount * UNITS[unit]),
  };
}

function morning(now: Date, daysOn: number): Date {
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + daysOn, MORNING);
}

export const SNOOZE_TIMES: SnoozeTime[] = [
  after(15, "minute"),
  after(1, "hour"),
  after(4, "hour"),
  { label: "Tomorrow morning", until: (now) => morning(now, 1) },
  { label: "Monday morning", until: (now) => morning(now, (8 - now.getDay()) % 7 || 7) },
];

/** What "45", "45m" or "2 hours" can mean. */
export function snoozeTimesIn(text: string): SnoozeTime[] {
  const [, digits, word = ""] = /^([1-9]\d{0,3})\s*([a-z]*)$/.exec(text.toLowerCase()) ?? [];
  if (digits === undefined) return [];
  const units = Object.keys(UNITS) as (keyof typeof UNITS)[];
  return units.filter((unit) => `${unit}s`.startsWith(word)).map((unit) => after(Number(digits), unit));
}
