import { useId, type ReactNode } from "react";
import type { JsonObject } from "@/lib/core/json";
import { Select } from "../ui/fields";
import { Batched } from "../ui/section";
import { Line } from "../values/text";
import { isNumber, readLimit, whyNoLimit, type Limit } from "./limits";

interface LimitFieldsProps {
  args: JsonObject;
  limits: Limit[];
  onChange: (limits: Limit[]) => void;
}

export function LimitFields({ args, limits, onChange }: LimitFieldsProps): ReactNode {
  if (limits.length === 0) return <p className="text-muted">This call has no arguments.</p>;
  return (
    <ul className="card divide-y">
      <Batched items={limits}>
        {(limit, index) => (
          <LimitRow key={limit.name} args={args} limit={limit} onChange={(own) => onChange(limits.with(index, own))} />
        )}
      </Batched>
    </ul>
  );
}

interface LimitRowProps {
  args: JsonObject;
  limit: Limit;
  onChange: (limit: Limit) => void;
}

function LimitRow({ args, limit, onChange }: LimitRowProps): ReactNode {
  const errorId = useId();
  const value = args[limit.name] ?? null;
  const reading = readLimit(limit, args);
  const error = limit.test !== "any" && "error" in reading ? reading.error : null;
  const obstacle = whyNoLimit(value);
  const tests = {
    ...(!obstacle && { exactly: "Exactly" }),
    ...(isNumber(value) && { at_most: "At most" }),
    any: "Anything",
  };
  return (
    <li className="grid grid-cols-[7.5rem_minmax(0,1fr)] items-center gap-x-2 gap-y-1 px-3 py-1.5 sm:grid-cols-[minmax(0,8rem)_7rem_minmax(0,1fr)]">
      <code className="text-xs wrap-anywhere max-sm:col-span-2">
        <Line>{limit.name}</Line>
      </code>
      <Select
        label={`Limit on ${limit.name}`}
        value={limit.test}
        options={tests}
        onChange={(test) => onChange({ ...limit, test: test as Limit["test"] })}
        className="w-full"
      />
      {limit.test === "any" ? (
        <p className="text-xs text-warn">{obstacle ? `No limit: ${obstacle}` : "No limit"}</p>
      ) : (
        <input
          aria-label={`Value of ${limit.name}`}
          aria-invalid={error !== null}
          aria-describedby={errorId}
          inputMode={isNumber(value) ? "decimal" : undefined}
          value={limit.text}
          onChange={(event) => onChange({ ...limit, text: event.target.value })}
          className="field w-full font-mono md:text-xs"
        />
      )}
      <p id={errorId} role="alert" className="-col-start-2 text-xs text-bad empty:hidden">
        {error}
      </p>
    </li>
  );
}
