import { Check, X } from "lucide-react";
import { useState, type ComponentProps, type ReactNode } from "react";
import { Field, FieldGroup, Options } from "../ui/fields";
import { CutLine } from "../values/text";

interface InputProps<Value> {
  label: string;
  hint?: ReactNode;
  error?: string;
  value: Value;
  onChange: (value: Value) => void;
}

type TextProps = InputProps<string> & Omit<ComponentProps<"input">, "value" | "onChange">;

export function TextField({ label, hint, error, onChange, ...input }: TextProps): ReactNode {
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => (
        <input
          dir="auto"
          autoComplete="off"
          {...control}
          {...input}
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}

export function SelectField<Value extends string>(
  props: InputProps<Value> & { options: Partial<Record<Value, string>> },
): ReactNode {
  const { value, onChange, options, ...field } = props;
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={({ target }) => onChange(target.value as Value)}>
          <Options options={options} value={value} />
        </select>
      )}
    </Field>
  );
}

/** Enter, a comma or leaving the box adds what was typed. An item that came from the API may hold commas, and keeps them. */
export function ListField(props: InputProps<string[]> & { placeholder: string }): ReactNode {
  const { value: items, onChange, placeholder, ...field } = props;
  const [typed, setTyped] = useState("");
  function add(text: string): void {
    const added = text.split(",").flatMap((item) => item.trim() || []);
    if (added.length > 0) onChange([...new Set([...items, ...added])]);
    setTyped("");
  }
  return (
    <Field {...field}>
      {({ className, ...control }) => (
        <div className="field flex flex-wrap items-center gap-1 p-0.75 -outline-offset-1 outline-accent has-aria-invalid:border-bad has-[input:focus]:outline-2">
          {items.map((item) => (
            <span key={item} className="flex max-w-full items-center rounded bg-subtle pl-1.5 font-mono text-xs">
              <CutLine>{item}</CutLine>
              <button
                type="button"
                aria-label={`Remove ${item}`}
                onClick={() => onChange(items.filter((other) => other !== item))}
                className="grid size-6 shrink-0 place-items-center rounded text-muted hover:text-ink"
              >
                <X className="size-3" />
              </button>
            </span>
          ))}
          <input
            {...control}
            autoComplete="off"
            autoCapitalize="off"
            value={typed}
            placeholder={items.length === 0 ? placeholder : undefined}
            onChange={({ target: { value } }) => (value.includes(",") ? add(value) : setTyped(value))}
            onBlur={() => add(typed)}
            onKeyDown={(event) => {
              if (event.key === "Backspace" && typed === "" && !event.repeat) onChange(items.slice(0, -1));
              if (event.key !== "Enter" || typed === "" || event.nativeEvent.isComposing) return;
              event.preventDefault();
              event.stopPropagation();
              add(typed);
            }}
            className="h-6 w-16 flex-1 px-1.5 outline-none"
          />
        </div>
      )}
    </Field>
  );
}

export function ChoicesField<Value extends string>(
  props: InputProps<Value[]> & { options: Record<Value, string> },
): ReactNode {
  const { value: chosen, onChange, options, ...field } = props;
  return (
    <FieldGroup {...field}>
      <div className="flex flex-wrap gap-1.5">
        {(Object.entries(options) as [Value, string][]).map(([option, text]) => (
          <label
            key={option}
            className="relative flex h-8 max-w-full items-center gap-1 rounded-md border border-edge/40 bg-surface px-2.5 outline-accent hover:bg-subtle has-checked:border-accent/50 has-checked:bg-accent-soft has-checked:text-accent has-focus-visible:outline-2"
          >
            <input
              type="checkbox"
              checked={chosen.includes(option)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, option] : chosen.filter((it) => it !== option))
              }
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {chosen.includes(option) && <Check className="size-3.5" />}
            <span className="truncate">{text}</span>
          </label>
        ))}
      </div>
    </FieldGroup>
  );
}
