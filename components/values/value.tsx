import clsx from "clsx";
import { useMemo, type ReactNode } from "react";
import { stringifyJson, type Json } from "@/lib/core/json";
import { jsonText } from "./json-text";
import { Text } from "./text";

/** A value as it is. A string stands in quotes, so that `"40"` is told from `40`, but keeps its line breaks. */
export function Value({ value }: { value: Json }): ReactNode {
  const text = useMemo(() => (typeof value === "string" ? `"${value}"` : jsonText(value)), [value]);
  return (
    <code className={clsx("min-w-0 text-xs/5", typeof value !== "string" && "break-all")}>
      <Text>{text}</Text>
    </code>
  );
}

/** A document that may be long, in a box that scrolls. */
export function Block({ label, value }: { label: string; value: unknown }): ReactNode {
  const text = useMemo(() => (typeof value === "string" ? value : stringifyJson(value, 2)), [value]);
  return (
    <div
      role="group"
      aria-label={label}
      tabIndex={0}
      className="card max-h-80 overflow-y-auto bg-canvas px-3 py-2 font-mono text-xs"
    >
      <Text>{text}</Text>
    </div>
  );
}
