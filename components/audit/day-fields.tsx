import { useState, type ReactNode } from "react";
import type { Days } from "./days";

export function DayFields({ days, onChange }: { days: Days; onChange: (days: Days) => void }): ReactNode {
  return (
    <div className="flex min-w-0 items-center gap-1.5 text-muted max-sm:w-full">
      <DayField label="From" value={days.from} onChange={(from) => onChange({ ...days, from })} />
      <span aria-hidden>to</span>
      <DayField label="To" value={days.to} onChange={(to) => onChange({ ...days, to })} />
    </div>
  );
}

interface DayFieldProps {
  label: string;
  value: string;
  onChange: (day: string) => void;
}

/** While it has the focus it keeps what is typed, which passes through years such as 0002 and through no date at all. */
function DayField({ label, value, onChange }: DayFieldProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      type="date"
      aria-label={label}
      max="9999-12-31"
      className={`field h-8 min-w-0 flex-1 border-edge/40 px-1.5 ${(typed ?? value) ? "text-ink" : ""}`}
      value={typed ?? value}
      onBlur={() => setTyped(null)}
      onChange={({ target }) => {
        setTyped(target.value);
        if (!target.value.startsWith("0")) onChange(target.value);
      }}
    />
  );
}
