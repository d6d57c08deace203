import { useEffect, useState, type ReactNode } from "react";

const FORMATS = {
  full: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" }),
  clock: new Intl.DateTimeFormat(undefined, { timeStyle: "medium" }),
};
const TICK_MS = 10_000;

function inUtc(at: string): string {
  return `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

export function Time({ at, format = "full" }: { at: string; format?: keyof typeof FORMATS }): ReactNode {
  return (
    <time dateTime={at} title={inUtc(at)} className="whitespace-nowrap tabular-nums">
      {FORMATS[format].format(new Date(at))}
    </time>
  );
}

export function useNow(tickMs = TICK_MS): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), tickMs);
    return () => clearInterval(timer);
  }, [tickMs]);
  return now;
}

/** "in 3 h", and by the second in the last hour. */
export function Countdown({ at }: { at: string }): ReactNode {
  const seconds = Math.ceil((Date.parse(at) - useNow(1000)) / 1000);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return (
    <time
      dateTime={at}
      title={`${FORMATS.full.format(new Date(at))}\n${inUtc(at)}`}
      className="whitespace-nowrap tabular-nums"
    >
      {seconds <= 0 ? "now" : `in ${seconds < 3600 ? clock : duration(seconds * 1000)}`}
    </time>
  );
}

export function Ago({ at }: { at: string }): ReactNode {
  const elapsed = useNow() - Date.parse(at);
  return (
    <time
      dateTime={at}
      title={`${FORMATS.full.format(new Date(at))}\n${inUtc(at)}`}
      className="whitespace-nowrap tabular-nums"
    >
      {elapsed < 60_000 ? "just now" : `${duration(elapsed)} ago`}
    </time>
  );
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} days`;
}
