import { useEffect, useState } from "react";

const SETTLE_MS = 120;
const PAGING_MS = 1000;

let keyedAt = -Infinity;
// There is no document while the pages are built.
globalThis.document?.addEventListener("keydown", ({ timeStamp }) => (keyedAt = timeStamp), true);

/** False for a moment after a key has opened something, so that paging starts no heavy work for what is passed. */
export function useSettled(): boolean {
  const [settled, setSettled] = useState(() => performance.now() - keyedAt > PAGING_MS);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}
