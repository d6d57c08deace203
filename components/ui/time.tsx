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

export function Ago({ at }: { at: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const elapsed = now - Date.parse(at);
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
