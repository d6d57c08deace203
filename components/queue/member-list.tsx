import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { stringifyJson, type JsonObject } from "@/lib/core/json";
import { Button, Key } from "../ui/button";
import { Ago } from "../ui/time";
import { useKeys } from "../ui/use-keys";
import { CutLine, Line } from "../values/text";
import { ownArguments } from "./alike";
import { ItemLink, select } from "./item-link";
import { useHeldRows } from "./use-held-rows";
import type { Member, Members } from "./use-members";

const BATCH = 30;
const NEAR_END_PX = 200;
const STEPS: Record<string, number> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

interface MemberListProps {
  members: Members;
  all: Member[];
  /** The arguments that all of them have, which the rows leave out. */
  shared: JsonObject;
  decides: boolean;
}

/** The escalations of an incident. It is one stop for Tab, and has keys of its own while it has the focus. */
export function MemberList({ members: { chosen, tick }, all, shared, decides }: MemberListProps): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  const [shown, setShown] = useState(BATCH);
  const { rows, isGone, holding } = useHeldRows(all, ({ escalation }) => escalation.id);
  const [cursorId, setCursorId] = useState("");
  const at = Math.max(
    0,
    rows.findIndex(({ escalation }) => escalation.id === cursorId),
  );
  const focus = (index: number): void => list.current?.children[index]?.querySelector<HTMLElement>("input, a")?.focus();

  const fresh = all.filter((member) => member.fresh).map(({ escalation }) => escalation);
  const mine = all.filter(({ aside }) => aside === null);
  const tickAll = (): void =>
    mine.length > 0 && mine.every(({ ticked }) => ticked)
      ? tick(chosen, false)
      : tick(
          (mine.length > 0 ? mine : all).map(({ escalation }) => escalation),
          chosen.length < all.length,
        );
  const group = "Incident";
  useKeys({
    m: { label: "Go through its escalations", group, run: () => focus(at) },
    "*": decides && { label: "Tick all, or none", group, run: tickAll },
    "+": decides && fresh.length > 0 && { label: "Include the arrivals", group, run: () => tick(fresh, true) },
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    const member = rows[at];
    if (step) focus(at + step);
    else if (event.key === "Escape") (event.target as HTMLElement).blur();
    else if (event.key === "Enter" && member) select({ kind: "escalation", id: member.escalation.id }, "push");
    else return;
    event.preventDefault();
  }

  return (
    <div className="card @container overflow-hidden">
      <div className="flex min-h-9 flex-wrap items-center gap-x-3 border-b bg-canvas px-3 text-xs text-muted">
        {decides && (
          <label className="flex min-h-8 cursor-pointer items-center gap-2.5 font-medium text-ink tabular-nums">
            <input
              type="checkbox"
              className="size-4"
              checked={chosen.length === all.length}
              ref={(box) => void (box && (box.indeterminate = chosen.length > 0 && chosen.length < all.length))}
              onChange={tickAll}
            />
            {chosen.length.toLocaleString("en")} of {all.length.toLocaleString("en")} ticked
          </label>
        )}
        {decides && fresh.length > 0 && (
          <Button variant="ghost" shortcut="+" onClick={() => tick(fresh, true)}>
            <span className="text-accent">Include {fresh.length.toLocaleString("en")} new</span>
          </Button>
        )}
        <span aria-hidden className="ml-auto flex items-center gap-1 max-md:hidden">
          <Key name="m" /> go through ·{" "}
          {decides && (
            <>
              <Key name="Space" /> leave out ·{" "}
            </>
          )}
          <Key name="Enter" /> open alone
        </span>
      </div>
      <ul
        ref={list}
        aria-label="Escalations of this incident"
        className="relative max-h-66 divide-y overflow-y-auto"
        {...holding}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget: box }) => {
          if (box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX) setShown(shown + BATCH);
        }}
      >
        {rows.slice(0, Math.max(shown, at + 2)).map(({ escalation, ticked, fresh: isFresh, aside }, index) => (
          <li
            key={escalation.id}
            onFocus={() => setCursorId(escalation.id)}
            className="flex items-center focus-within:bg-accent-soft hover:not-focus-within:bg-canvas"
          >
            {decides && (
              <label className="grid h-8 w-9.5 shrink-0 cursor-pointer items-center pl-3 pointer-coarse:h-10">
                <input
                  type="checkbox"
                  className="size-4"
                  aria-label={`Include: ${escalation.report.original_goal.slice(0, 200)}`}
                  tabIndex={index === at ? 0 : -1}
                  checked={ticked && !isGone(escalation.id)}
                  onChange={() => tick([escalation], !ticked)}
                />
              </label>
            )}
            <ItemLink
              to={{ kind: "escalation", id: escalation.id }}
              tabIndex={!decides && index === at ? 0 : -1}
              className={clsx("flex h-8 min-w-0 flex-1 items-center gap-3 pr-2 -outline-offset-2", !decides && "pl-3")}
            >
              <CutLine
                className={clsx(
                  "min-w-0 flex-1",
                  decides && !ticked && "text-muted",
                  isGone(escalation.id) && "line-through",
                )}
              >
                {escalation.report.original_goal}
              </CutLine>
              <span className="flex min-w-0 flex-1 items-center justify-end gap-3 text-xs text-muted @max-lg:flex-initial">
                <code className="mr-auto truncate @max-lg:hidden">
                  <Line>{particularsOf(escalation, shared)}</Line>
                </code>
                {(isFresh || aside) && (
                  <span className="max-w-44 shrink-0 truncate font-medium text-accent">{aside ?? "New"}</span>
                )}
                <Ago at={escalation.created_at} />
              </span>
              <ChevronRight className="size-3.5 text-muted" />
            </ItemLink>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** What sets one apart from the others. */
function particularsOf({ call, question, report }: EscalationView, shared: JsonObject): string {
  const own = Object.entries(ownArguments(call?.args ?? {}, shared));
  return (
    own.map(([name, value]) => `${name} ${stringifyJson(value)}`).join(" · ") || (question ?? report.last_error ?? "")
  );
}
