import clsx from "clsx";
import { UnfoldVertical } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { Json } from "@/lib/core/json";
import { count } from "@/lib/core/text";
import { Text } from "../values/text";
import { partsOf, type Part } from "./diff-parts";

const SIDES = {
  added: { sign: "+", spoken: "After: ", colours: "bg-good-soft text-good" },
  removed: { sign: "−", spoken: "Before: ", colours: "bg-bad-soft text-bad" },
};

export function ValueDiff({ before, after }: { before: Json | undefined; after: Json | undefined }): ReactNode {
  const parts = useMemo(() => partsOf(before, after), [before, after]);
  return (
    <div className="overflow-hidden rounded-md border font-mono text-xs/5">
      {parts.map((part, index) => (
        <Lines key={index} part={part} />
      ))}
    </div>
  );
}

function Lines({ part: { kind, text, words } }: { part: Part }): ReactNode {
  const [unfolded, setUnfolded] = useState(false);
  if (kind === "folded" && !unfolded) {
    return (
      <button
        type="button"
        onClick={() => setUnfolded(true)}
        className="flex min-h-6 w-full items-center gap-1.5 bg-canvas px-1.5 font-sans text-muted -outline-offset-2 hover:text-ink"
      >
        <UnfoldVertical className="size-3" /> Show {count(text.split("\n").length, "unchanged line")}
      </button>
    );
  }
  const side = kind === "added" || kind === "removed" ? SIDES[kind] : undefined;
  return (
    <div className={clsx("flex gap-2 px-2 py-0.5", side?.colours)}>
      <span aria-hidden className="w-2 shrink-0 select-none">
        {side?.sign}
      </span>
      <span className="sr-only">{side?.spoken}</span>
      <span className="min-w-0">
        {(words ?? [{ text, changed: false }]).map((piece, index) => (
          <span key={index} className={clsx(piece.changed && "rounded-xs bg-surface font-bold ring-1 ring-current/50")}>
            <Text>{piece.text}</Text>
          </span>
        ))}
      </span>
    </div>
  );
}
