const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function localTime(at: string): string {
  return LOCAL.format(new Date(at));
}

/** As a date field takes it. */
export function localDay(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export interface Days {
  from: string;
  to: string;
}

/** Days are the person's own, as the times on the page are. An end that is no day is left open. */
export function momentsOf({ from, to }: Days): Partial<Days> {
  return { from: localMoment(from, "00:00:00"), to: localMoment(to, "23:59:59.999") };
}

function localMoment(day: string, time: string): string | undefined {
  const moment = new Date(`${day}T${time}`);
  return /^\d{4}-\d\d-\d\d$/.test(day) && !Number.isNaN(moment.getTime()) ? moment.toISOString() : undefined;
}
