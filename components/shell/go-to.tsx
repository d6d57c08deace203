import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { useMe } from "../api/me";
import { Key } from "../ui/button";
import { useKeys } from "../ui/use-keys";
import { pagesFor } from "./pages";

const DOUBLED_MS = 600;

/**
 * `g`, then a page's letter. Those letters also decide things, so the key after `g` never reaches the page, however
 * late it comes, and neither does a held or doubled one while the next page loads.
 */
export function GoTo(): ReactNode {
  const pages = pagesFor(useMe().actor);
  const router = useRouter();
  const [shown, setShown] = useState(false);
  // Keys can come faster than renders.
  const waiting = useRef(false);
  const spent = useRef({ key: "", at: 0 });
  function wait(on: boolean): void {
    waiting.current = on;
    setShown(on);
  }
  useKeys({ g: () => wait(true) });

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, timeStamp: at } = event;
    if (key === "Shift") return;
    if (key === "Tab" || event.ctrlKey || event.metaKey || event.altKey) return wait(false);
    const echoes = key === spent.current.key && (event.repeat || at - spent.current.at < DOUBLED_MS);
    if (echoes || waiting.current) event.preventDefault();
    spent.current = { key: (echoes || waiting.current) && key !== "g" ? key : "", at };
    if (!waiting.current || key === "g") return;
    wait(false);
    const page = pages.find((each) => each.key === key.toLowerCase());
    if (page) router.push(page.href);
  });
  const onPointer = useEffectEvent(() => wait(false));
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
    addEventListener("pointerdown", onPointer, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  return (
    <div role="status" className="pointer-events-none fixed inset-x-3 bottom-6 z-50 flex justify-center">
      {shown && (
        <p className="flex flex-wrap items-center gap-x-4 gap-y-1 rounded-lg border bg-raised px-4 py-2.5 shadow-xl">
          <span className="text-muted">Go to</span>
          {pages.map(({ key, label }) => (
            <span key={key} className="flex items-center gap-1.5 font-medium">
              <Key name={key} />
              <span className="sr-only">{key}:</span> {label}
            </span>
          ))}
        </p>
      )}
    </div>
  );
}
