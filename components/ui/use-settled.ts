import { useEffect, useState } from "react";

const SETTLE_MS = 120;

/** False for a moment after mounting, so that paging through items starts no heavy work for those that are passed. */
export function useSettled(): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}
