import { ArrowDown, ArrowUp, ChevronDown, ChevronUp, Plus, Trash2 } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "../../ui/button";
import type { FaultAt } from "../faults";
import { Group } from "../group";
import { useIsAdmin } from "../use-is-admin";

export interface RuleFieldsProps<Rule> {
  rule: Rule;
  change: (changes: Partial<Rule>) => void;
  /** By the field's name. */
  fault: (field: string) => string | undefined;
}

interface RuleListProps<Rule> {
  title: string;
  about: string;
  noun: string;
  /** Of the list in the policy, such as `/approval_rules`. */
  pointer: string;
  rules: Rule[];
  onChange: (rules: Rule[]) => void;
  faultAt: FaultAt;
  /** The first match wins, so rules are numbered and can be moved. */
  ordered?: boolean;
  fresh: Rule;
  blank?: ReactNode;
  /** A fixed first row. */
  lead?: ReactNode;
  summary: (rule: Rule) => ReactNode;
  fields: (props: RuleFieldsProps<Rule>) => ReactNode;
}

/** Rules as sentences. One opens for editing in place, and so does any with a fault. */
export function RuleList<Rule>(props: RuleListProps<Rule>): ReactNode {
  const { title, about, noun, pointer, rules, onChange, faultAt, ordered, lead } = props;
  const isAdmin = useIsAdmin();
  const [open, setOpen] = useState<number | null>(null);
  const list = useRef<HTMLOListElement>(null);
  const toFocus = useRef<string | null>(null);
  useEffect(() => {
    if (toFocus.current) list.current?.parentElement?.querySelector<HTMLElement>(toFocus.current)?.focus();
    toFocus.current = null;
  });
  function rearrange(next: Rule[], opened: number | null, focus: string): void {
    onChange(next);
    setOpen(opened);
    toFocus.current = focus;
  }
  function move(from: number, to: number): void {
    const next = rules.toSpliced(from, 1).toSpliced(to, 0, rules[from] as Rule);
    rearrange(next, to, `[data-rule="${to}"] [aria-expanded]`);
  }
  const add = (): void =>
    rearrange([...rules, props.fresh], rules.length, `[data-rule="${rules.length}"] :is(input, select)`);

  return (
    <Group
      title={title}
      about={about}
      action={
        isAdmin && (
          <Button icon={Plus} data-add onClick={add}>
            Add {noun}
          </Button>
        )
      }
    >
      {rules.length === 0 && props.blank}
      <ol ref={list} aria-label={title} className="card divide-y empty:hidden">
        {lead && <li className="px-3 py-2.5">{lead}</li>}
        {rules.map((rule, index) => {
          const isOpen = isAdmin && (open === index || faultAt(`${pointer}/${index}`) !== undefined);
          const name = `${noun} ${index + 1}`;
          return (
            <li key={index} data-rule={index}>
              <div className="flex items-start gap-2.5 py-1.5 pr-1.5 pl-3">
                {ordered && <span className="w-4 shrink-0 py-1.5 text-muted tabular-nums">{index + 1}</span>}
                <div className="min-w-0 flex-1 py-1.5 wrap-anywhere">{props.summary(rule)}</div>
                {isAdmin && (
                  <Button
                    variant="ghost"
                    icon={isOpen ? ChevronUp : ChevronDown}
                    aria-label={`Edit ${name}`}
                    aria-expanded={isOpen}
                    className="flex-row-reverse"
                    onClick={() => setOpen(isOpen ? null : index)}
                  >
                    Edit
                  </Button>
                )}
              </div>
              {isOpen && (
                <div className="space-y-4 border-t bg-canvas p-3 [li:last-child>&]:rounded-b-lg sm:p-4">
                  <div className="grid gap-4 sm:grid-cols-2">
                    {props.fields({
                      rule,
                      fault: (field) => faultAt(`${pointer}/${index}/${field}`),
                      change(changes) {
                        setOpen(index);
                        onChange(rules.with(index, { ...rule, ...changes }));
                      },
                    })}
                  </div>
                  <div className="flex flex-wrap gap-2">
                    {ordered && index > 0 && (
                      <Button icon={ArrowUp} onClick={() => move(index, index - 1)}>
                        Move up
                      </Button>
                    )}
                    {ordered && index < rules.length - 1 && (
                      <Button icon={ArrowDown} onClick={() => move(index, index + 1)}>
                        Move down
                      </Button>
                    )}
                    <Button
                      variant="ghost"
                      icon={Trash2}
                      aria-label={`Remove ${name}`}
                      className="ml-auto"
                      onClick={() => rearrange(rules.toSpliced(index, 1), null, "[data-add]")}
                    >
                      Remove
                    </Button>
                  </div>
                </div>
              )}
            </li>
          );
        })}
      </ol>
    </Group>
  );
}
