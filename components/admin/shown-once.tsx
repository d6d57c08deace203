import { useEffect, useRef, type ReactNode } from "react";
import { Snippet } from "../ui/snippet";

/** A new secret. It comes into view, since the button that asked for it may be far down a list. */
export function ShownOnce({ label, secret }: { label: string; secret: string | null | undefined }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (secret) box.current?.scrollIntoView({ block: "nearest" });
  }, [secret]);
  return (
    <div ref={box} role="status" className="scroll-m-4 rounded-lg ring-2 ring-accent/40 wrap-anywhere empty:hidden">
      {secret && <Snippet label={label}>{secret}</Snippet>}
    </div>
  );
}
