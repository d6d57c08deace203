import { useCallback, useEffect, useState } from "react";
import { useUrlState } from "../ui/use-url-state";

// Browsers refuse to change the address as often as a slider moves.
const PAUSE_MS = 150;

/** The event that the replay stands at, from 1 to `last`. The address follows it, and it follows the address. */
export function usePosition(last: number): [number, (seq: number) => void] {
  const [url, setUrl] = useUrlState("seq");
  const [moved, setMoved] = useState<number | null>(null);
  if (String(moved) === url.seq && moved !== null) setMoved(null);
  useEffect(() => {
    if (moved === null) return;
    const timer = setTimeout(() => setUrl({ seq: String(moved) }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [moved, setUrl]);
  const move = useCallback((seq: number) => setMoved(within(seq, last)), [last]);
  return [moved ?? within(Number(url.seq), last), move];
}

function within(seq: number, last: number): number {
  return Math.min(last, Math.max(1, Math.trunc(seq) || 1));
}
