import { useEffect, useEffectEvent } from "react";
import { preference } from "./preferences";

const TAKES_KEYS = "input, textarea, select, [role=menu]";

/** Single-key shortcuts. None fires in a field, under a dialog, or when they are turned off (WCAG 2.1.4). */
export function useKeys(handlers: Record<string, ((event: KeyboardEvent) => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const handler = handlers[event.key];
    if (!handler || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if ((event.target as Element).closest(TAKES_KEYS) || document.querySelector("[role=dialog]")) return;
    if (preference("shortcuts") === "off") return;
    event.preventDefault();
    handler(event);
  });
  useEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}
