import clsx from "clsx";
import { diffLines } from "diff";
import { useMemo, type ReactNode } from "react";
import type { Json } from "@/lib/core/json";
import { jsonText } from "../values/json-text";
import { Text } from "../values/text";

const MOST_EDITS = 400;

interface Part {
  value: string;
  added?: boolean;
  removed?: boolean;
}

export function ValueDiff({ before, after }: { before: Json | undefined; after: Json | undefined }): ReactNode {
  const parts = useMemo(() => partsOf(before, after), [before, after]);
  return (
    <div className="overflow-hidden rounded-md border font-mono text-xs/5">
      {parts.map(({ value, added, removed }, index) => (
        <div
          key={index}
          className={clsx(
            "flex gap-2 px-2 py-0.5",
            added && "bg-good-soft text-good",
            removed && "bg-bad-soft text-bad",
          )}
        >
          <span aria-hidden className="w-2 shrink-0 select-none">
            {added ? "+" : removed && "−"}
          </span>
          <span className="sr-only">{added ? "After: " : removed && "Before: "}</span>
          <span className="min-w-0">
            <Text>{value.replace(/\n$/, "")}</Text>
          </span>
        </div>
      ))}
    </div>
  );
}

function partsOf(before: Json | undefined, after: Json | undefined): Part[] {
  const [old, next] = [textOf(before), textOf(after)];
  // Values that share too little are shown whole, one above the other.
  const byLine = old === next ? undefined : diffLines(old, next, { maxEditLength: MOST_EDITS });
  return (
    byLine ??
    [
      { value: old, removed: true },
      { value: next, added: true },
    ].filter(({ value }) => value !== "")
  );
}

function textOf(value: Json | undefined): string {
  if (value === undefined) return "";
  return typeof value === "string" ? `"${value}"` : jsonText(value);
}
