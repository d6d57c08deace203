import clsx from "clsx";
import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useId, useRef, useState, type ReactNode } from "react";
import { useKeys } from "./use-keys";

export interface ControlProps {
  id: string;
  className: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string;
  children: (control: ControlProps) => ReactNode;
}

export function Field({ label, hint, error, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0 space-y-1">
      <label htmlFor={id} className="block w-fit font-medium">
        {label}
      </label>
      {children({ id, className: "field block w-full", "aria-describedby": `${id}-hint`, "aria-invalid": !!error })}
      <Hint id={`${id}-hint`} hint={hint} error={error} />
    </div>
  );
}

/** Several controls under one label. */
export function FieldGroup({
  label,
  hint,
  error,
  children,
}: Omit<FieldProps, "children"> & { children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <fieldset aria-describedby={id} className="min-w-0 space-y-1">
      <legend className="font-medium">{label}</legend>
      {children}
      <Hint id={id} hint={hint} error={error} />
    </fieldset>
  );
}

function Hint({ id, hint, error }: Pick<FieldProps, "hint" | "error"> & { id: string }): ReactNode {
  return (
    <div id={id} className="text-xs text-muted empty:hidden">
      {error && (
        <p role="alert" className="text-bad">
          {error}
        </p>
      )}
      {hint}
    </div>
  );
}

/** A value that is not on offer still shows, so that the box never says other than what is in force. */
export function Options({ options, value }: { options: Partial<Record<string, string>>; value: string }): ReactNode {
  return Object.entries(Object.hasOwn(options, value) ? options : { ...options, [value]: value }).map(
    ([option, text]) => (
      <option key={option} value={option}>
        {text}
      </option>
    ),
  );
}

interface FilterProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  className?: string;
}

export function Select({
  label,
  value,
  onChange,
  className,
  options,
}: FilterProps & { options: Record<string, string> }): ReactNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className={clsx("field field-sizing-content h-8 min-w-0 truncate border-edge/40", className)}
    >
      <Options options={options} value={value} />
    </select>
  );
}

export function labelsOf(looks: Record<string, { label: string }>): Record<string, string> {
  return Object.fromEntries(Object.entries(looks).map(([value, look]) => [value, look.label]));
}

const TYPING_PAUSE_MS = 250;

/** Reports what is typed after a pause, and follows `value` when something else changes it. */
export function SearchBox({
  label,
  value,
  onChange,
  className,
  shortcut,
}: FilterProps & { shortcut?: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === value) setTyped(null);
  const report = useEffectEvent(onChange);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => report(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useKeys(shortcut ? { [shortcut]: { label, group: "Find", run: () => input.current?.focus() } } : {});

  return (
    <div className={clsx("relative min-w-0", className)}>
      <Search className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={({ key, currentTarget, nativeEvent }) => {
          // Gives the keys back to the page. The first Escape only empties the box.
          const leaves = key === "Enter" || (key === "Escape" && currentTarget.value === "");
          if (shortcut && leaves && !nativeEvent.isComposing) currentTarget.blur();
        }}
        className="field h-8 w-full border-edge/40 pl-8"
      />
    </div>
  );
}
