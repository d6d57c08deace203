import { Fragment, type ReactNode } from "react";

const NAMES: Record<string, string> = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

export function commandKey(): string {
  return /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";
}

/** Keys as content. Unlike the hint on a button, a screen reader reads them. */
export function KeyCaps({ keys, inTurn }: { keys: string[]; inTurn?: boolean }): ReactNode {
  const caps = keys.flatMap((key) => (/^[A-Z]$/.test(key) ? ["Shift", key] : (NAMES[key] ?? key)));
  return (
    <span className="inline-flex shrink-0 items-center gap-1 text-xs text-muted">
      {caps.map((cap, index) => (
        <Fragment key={index}>
          {index > 0 && (inTurn ? " then " : " ")}
          <kbd className="min-w-5 rounded border bg-canvas px-1 text-center font-sans text-[0.6875rem]/4.5 font-medium">
            {cap.length === 1 ? cap.toUpperCase() : cap}
          </kbd>
        </Fragment>
      ))}
    </span>
  );
}
