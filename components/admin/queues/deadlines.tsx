import { useState, type ReactNode } from "react";
import type { Urgency } from "@/lib/core/escalation/escalation";
import type { DeadlineAction } from "@/lib/core/policy/routing";
import type { DeadlineRule, Rules } from "@/lib/core/policy/rules";
import { count } from "@/lib/core/text";
import { Badge } from "../../ui/badge";
import { Select } from "../../ui/fields";
import { URGENCY } from "../../ui/looks";
import type { FaultAt } from "../faults";
import { Group } from "../group";
import { useIsAdmin } from "../use-is-admin";

const ACTIONS = {
  none: "No deadline",
  raise: "Raise its urgency",
  reroute: "Move it",
  reject: "Reject it",
  abort: "Abort its run",
};
const UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };
type Unit = keyof typeof UNITS;

interface DeadlinesProps {
  deadlines: Rules["deadlines"];
  onChange: (deadlines: Rules["deadlines"]) => void;
  queues: Record<string, string>;
  faultAt: FaultAt;
}

export function Deadlines({ deadlines, onChange, queues, faultAt }: DeadlinesProps): ReactNode {
  const isAdmin = useIsAdmin();
  function set(urgency: Urgency, rule: DeadlineRule | undefined): void {
    const { [urgency]: replaced, ...others } = deadlines;
    onChange(rule ? { ...others, [urgency]: rule } : others);
  }
  return (
    <Group title="Deadlines" about="What happens to an item that nobody decides in time. A deadline never approves.">
      <ul aria-label="Deadlines" className="card divide-y">
        {(Object.keys(URGENCY) as Urgency[]).map((urgency) => {
          const rule = deadlines[urgency];
          const fault = faultAt(`/deadlines/${urgency}`);
          return (
            <li key={urgency} className="flex gap-x-2 px-3 py-2 max-sm:flex-col">
              <span className="flex h-8 w-24 shrink-0 items-center">
                <Badge look={URGENCY[urgency]} />
              </span>
              <div className="flex min-h-8 min-w-0 flex-wrap items-center gap-2">
                {isAdmin ? (
                  <Fields
                    name={URGENCY[urgency].label}
                    rule={rule}
                    invalid={!!fault}
                    queues={queues}
                    onChange={(next) => set(urgency, next)}
                  />
                ) : (
                  <p className={rule ? undefined : "text-muted"}>{rule ? describe(rule) : ACTIONS.none}</p>
                )}
                {fault && (
                  <p role="alert" className="w-full text-xs text-bad">
                    {faultAt(`/deadlines/${urgency}/after_s`) ? "Give a time above zero, and of at most a year" : fault}
                  </p>
                )}
              </div>
            </li>
          );
        })}
      </ul>
    </Group>
  );
}

function unitOf(seconds: number): Unit {
  return (Object.keys(UNITS) as Unit[]).find((unit) => seconds % UNITS[unit] === 0) ?? "second";
}

function describe({ action, queue, after_s }: DeadlineRule): string {
  const unit = unitOf(after_s);
  return `${ACTIONS[action]}${queue ? ` to ${queue}` : ""} after ${count(after_s / UNITS[unit], unit)}`;
}

interface FieldsProps extends Pick<DeadlinesProps, "queues"> {
  name: string;
  rule: DeadlineRule | undefined;
  invalid: boolean;
  onChange: (rule: DeadlineRule | undefined) => void;
}

function Fields({ name, rule, invalid, queues, onChange }: FieldsProps): ReactNode {
  const after_s = rule?.after_s ?? UNITS.hour;
  // The boxes show what was typed while it still means the rule's time: 60 must not turn into 1 hour on the way to 600.
  const [typed, setTyped] = useState<{ amount: string; unit: Unit } | null>(null);
  const secondsOf = (amount: string, unit: Unit): number => Number((Number(amount) * UNITS[unit]).toFixed(3));
  const { amount, unit } =
    typed && secondsOf(typed.amount, typed.unit) === after_s
      ? typed
      : { amount: String(after_s / UNITS[unitOf(after_s)]), unit: unitOf(after_s) };
  function setTime(nextAmount: string, nextUnit: Unit): void {
    setTyped({ amount: nextAmount, unit: nextUnit });
    if (rule) onChange({ ...rule, after_s: secondsOf(nextAmount, nextUnit) });
  }
  function setAction(action: string): void {
    const queue = action === "reroute" ? Object.keys(queues).at(-1) : undefined;
    onChange(action === "none" ? undefined : { after_s, action: action as DeadlineAction, queue });
  }
  return (
    <>
      <Select label={`${name}: action`} options={ACTIONS} value={rule?.action ?? "none"} onChange={setAction} />
      {rule?.queue !== undefined && (
        <span className="flex min-w-0 items-center gap-2 text-muted">
          to
          <Select
            label={`${name}: queue`}
            className="text-ink"
            options={{ ...queues, [rule.queue]: rule.queue }}
            value={rule.queue}
            onChange={(queue) => onChange({ ...rule, queue })}
          />
        </span>
      )}
      {rule && (
        <span className="flex items-center gap-2">
          <span className="text-muted">after</span>
          <input
            type="number"
            min={0}
            step="any"
            aria-label={`${name}: time`}
            aria-invalid={invalid}
            value={amount}
            onChange={({ target }) => setTime(target.value, unit)}
            className="field h-8 w-20 not-aria-invalid:border-edge/40"
          />
          <Select
            label={`${name}: unit`}
            options={Object.fromEntries(Object.keys(UNITS).map((each) => [each, amount === "1" ? each : `${each}s`]))}
            value={unit}
            onChange={(next) => setTime(amount, next as Unit)}
          />
        </span>
      )}
    </>
  );
}
