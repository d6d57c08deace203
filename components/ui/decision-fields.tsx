import type { ReactNode } from "react";
import { Field } from "./fields";

interface NoteFieldProps {
  label?: string;
  hint?: string;
  required?: boolean;
  value: string;
  onChange: (note: string) => void;
}

export function NoteField({
  label = "Note",
  hint = "It goes on the record.",
  required,
  value,
  onChange,
}: NoteFieldProps): ReactNode {
  return (
    <Field label={required ? label : `${label} (optional)`} hint={hint}>
      {(control) => (
        <textarea
          {...control}
          rows={2}
          required={required}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

/** The form around it cannot be sent until this is ticked. */
export function Confirmation({ children }: { children: string }): ReactNode {
  return (
    <label className="flex cursor-pointer gap-2.5 rounded-lg border border-warn/40 bg-warn-soft p-3 font-medium">
      <input type="checkbox" required className="mt-0.5 size-4 shrink-0" />
      {children}
    </label>
  );
}
