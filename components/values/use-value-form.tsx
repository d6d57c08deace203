import { useState, type ReactNode } from "react";
import type { JsonObject } from "@/lib/core/json";
import { useDraft } from "../ui/use-draft";
import { RowsField } from "./rows-field";
import { SlotField } from "./slot-field";
import { initialRows, readRows, valuesOf, type Row } from "./typed-list";
import { readSlot, type Slot } from "./typed-value";

interface ValueForm {
  fields: ReactNode;
  /** The values by name; or null, after which the faults show beside their boxes. */
  read: () => JsonObject | null;
  isUntouched: boolean;
  reset: () => void;
}

/** With a `draftKey`, what is typed is kept until `reset`. */
export function useValueForm(slots: Slot[], draftKey: string | null = null): ValueForm {
  const [draft, setDraft] = useDraft(draftKey);
  const typed = new Map(JSON.parse(draft || "[]") as [string, string | Row[]][]);
  const [checked, setChecked] = useState(false);
  const boxes = slots.map((slot) => {
    const own = typed.get(slot.name);
    const change = (next: string | Row[]): void => setDraft(JSON.stringify([...new Map(typed).set(slot.name, next)]));
    const text = typeof own === "string" ? own : undefined;
    const rows = Array.isArray(own) ? own : undefined;
    const inRows = slot.rows !== undefined && text === undefined;
    const reading = inRows ? readRows(slot, rows) : readSlot(slot, text);
    const error = checked && "error" in reading ? reading.error : undefined;
    const field = inRows ? (
      <RowsField key={slot.name} list={slot} rows={rows ?? initialRows(slot)} error={error} onChange={change} />
    ) : (
      <SlotField key={slot.name} slot={slot} typed={text} error={error} onChange={change} />
    );
    return { slot, reading, field };
  });

  function read(): JsonObject | null {
    setChecked(true);
    return valuesOf(boxes);
  }
  function reset(): void {
    setDraft("");
    setChecked(false);
  }
  return { fields: boxes.map(({ field }) => field), read, isUntouched: typed.size === 0, reset };
}
