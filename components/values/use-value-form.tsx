import { useState, type ReactNode } from "react";
import { stringifyJson, type JsonObject } from "@/lib/core/json";
import { Field } from "../ui/fields";
import { useDraft } from "../ui/use-draft";
import { jsonText } from "./json-text";
import { Line } from "./text";
import { choicesOf, holdsText, initialText, readSlot, type Slot } from "./typed-value";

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
  const typed = new Map(JSON.parse(draft || "[]") as [string, string][]);
  const [checked, setChecked] = useState(false);
  const boxes = slots.map((slot) => ({ slot, reading: readSlot(slot, typed.get(slot.name)) }));

  function read(): JsonObject | null {
    setChecked(true);
    if (boxes.some(({ reading }) => "error" in reading)) return null;
    return Object.fromEntries(
      boxes.flatMap(({ slot, reading }) =>
        "value" in reading && reading.value !== undefined ? [[slot.name, reading.value]] : [],
      ),
    );
  }

  const fields = boxes.map(({ slot, reading }) => (
    <SlotField
      key={slot.name}
      slot={slot}
      text={typed.get(slot.name) ?? initialText(slot)}
      error={checked && "error" in reading ? reading.error : undefined}
      onChange={(text) => setDraft(JSON.stringify([...new Map(typed).set(slot.name, text)]))}
    />
  ));
  function reset(): void {
    setDraft("");
    setChecked(false);
  }
  return { fields, read, isUntouched: typed.size === 0, reset };
}

interface SlotFieldProps {
  slot: Slot;
  text: string;
  error: string | undefined;
  onChange: (text: string) => void;
}

function SlotField({ slot, text, error, onChange }: SlotFieldProps): ReactNode {
  const choices = choicesOf(slot);
  return (
    <Field label={<Line>{slot.name}</Line>} hint={<Line>{hintFor(slot)}</Line>} error={error}>
      {(control) =>
        choices ? (
          <select {...control} value={text} onChange={(event) => onChange(event.target.value)}>
            <option value="">Not set</option>
            {choices.map((choice, index) => (
              <option key={index} value={jsonText(choice)}>
                {typeof choice === "string" ? choice : stringifyJson(choice)}
              </option>
            ))}
          </select>
        ) : (
          <textarea
            {...control}
            className={`${control.className} resize-none py-1.5 font-mono md:text-xs`}
            rows={Math.min(10, Math.max(text.split("\n").length, Math.ceil(text.length / 70)))}
            spellCheck={false}
            value={text}
            onChange={(event) => onChange(event.target.value)}
          />
        )
      }
    </Field>
  );
}

function hintFor(slot: Slot): string {
  const { type, minimum, maximum, description } = slot.schema;
  const kind = type === "integer" ? "Whole number" : type === "number" ? "Number" : "JSON";
  return [
    !choicesOf(slot) && (holdsText(slot) || type === "string" ? "Text" : kind),
    minimum !== undefined && `at least ${stringifyJson(minimum)}`,
    maximum !== undefined && `at most ${stringifyJson(maximum)}`,
    slot.required && "required",
    typeof description === "string" && description,
  ]
    .filter(Boolean)
    .join(" · ");
}
