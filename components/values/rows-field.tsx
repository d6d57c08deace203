import clsx from "clsx";
import { Plus, X } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Button } from "../ui/button";
import { FieldGroup } from "../ui/fields";
import { SlotField } from "./slot-field";
import { Line } from "./text";
import { boxesOf, newRow, type Row } from "./typed-list";
import type { Slot } from "./typed-value";

interface RowsFieldProps {
  list: Slot;
  rows: Row[];
  /** With it, the faults of the single boxes show too. */
  error: string | undefined;
  onChange: (rows: Row[]) => void;
}

export function RowsField({ list, rows, error, onChange }: RowsFieldProps): ReactNode {
  const items = useRef<HTMLOListElement>(null);
  const adder = useRef<HTMLButtonElement>(null);
  const { description } = list.schema;
  function add(): void {
    flushSync(() => onChange([...rows, newRow(list, rows)]));
    items.current?.lastElementChild?.querySelector<HTMLElement>("textarea, select")?.focus();
  }
  function remove(index: number): void {
    onChange(rows.toSpliced(index, 1));
    adder.current?.focus();
  }
  return (
    <FieldGroup
      label={<Line>{list.name}</Line>}
      hint={typeof description === "string" && <Line>{description}</Line>}
      error={error}
    >
      <ol ref={items} className="space-y-1 empty:hidden">
        {rows.map((row, index) => {
          const { boxes, isWhole } = boxesOf(list, row);
          const name = `item ${index + 1} of ${list.name}`;
          return (
            <li key={row.origin} className="flex items-start gap-1">
              <div
                role={isWhole ? undefined : "group"}
                aria-label={isWhole ? undefined : name}
                className={clsx("min-w-0 flex-1", !isWhole && "card mt-1 grid gap-3 bg-canvas p-3 sm:grid-cols-2")}
              >
                {boxes.map(({ slot, typed, reading }) => (
                  <SlotField
                    key={slot.name}
                    slot={slot}
                    hiddenLabel={isWhole ? name : undefined}
                    typed={typed}
                    error={error && "error" in reading ? reading.error : undefined}
                    onChange={(text) =>
                      onChange(rows.with(index, { ...row, typed: [...new Map(row.typed).set(slot.name, text)] }))
                    }
                  />
                ))}
              </div>
              <Button
                variant="ghost"
                icon={X}
                aria-label={`Remove ${name}`}
                className="mt-1"
                onClick={() => remove(index)}
              />
            </li>
          );
        })}
      </ol>
      <Button ref={adder} variant="ghost" icon={Plus} aria-label={`Add an item to ${list.name}`} onClick={add}>
        Add an item
      </Button>
    </FieldGroup>
  );
}
