import { Copy } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Button } from "./button";
import { toast } from "./toast";

export function Snippet({ label, children }: { label: string; children: string }): ReactNode {
  const code = useRef<HTMLPreElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(children);
      toast("Copied");
    } catch {
      // A page on plain HTTP has no clipboard.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      toast("Selected. Copy it with your keyboard.");
    }
  }

  return (
    <figure className="card w-full bg-canvas text-left">
      <figcaption className="flex items-center justify-between gap-2 border-b pr-0.5 pl-3 text-xs text-muted">
        <span className="min-w-0 py-1.5">{label}</span>
        <Button variant="ghost" icon={Copy} aria-label={`Copy: ${label}`} onClick={() => void copy()} />
      </figcaption>
      <pre ref={code} className="p-3 text-xs wrap-anywhere whitespace-pre-wrap text-ink">
        {children}
      </pre>
    </figure>
  );
}
