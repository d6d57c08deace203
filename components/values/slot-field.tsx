import type { ReactNode } from "react";
import { stringifyJson } from "@/lib/core/json";
import { Field } from "../ui/fields";
import { jsonText } from "./json-text";
import { Line } from "./text";
import { choicesOf, holdsText, initialText, type Slot } from "./typed-value";

interface SlotFieldProps {
  slot: Slot;
  /** For a box that is a row by itself, and shows no label and no hint. */
  hiddenLabel?: string;
  typed: string | undefined;
  error: string | undefined;
  onChange: (text: string) => void;
}

export function SlotField({ slot, hiddenLabel, typed, error, onChange }: SlotFieldProps): ReactNode {
  const choices = choicesOf(slot);
  const text = typed ?? initialText(slot);
  return (
    <Field
      label={hiddenLabel ? <span className="sr-only">{hiddenLabel}</span> : <Line>{slot.name}</Line>}
      hint={!hiddenLabel && <Line>{hintFor(slot)}</Line>}
      error={error}
    >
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
            className={`${control.className} field-sizing-content max-h-56 resize-none py-1.5 font-mono md:text-xs`}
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
