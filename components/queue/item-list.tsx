import clsx from "clsx";
import { Layers, MessageSquare } from "lucide-react";
import { Fragment, memo, useEffect, useRef, type ReactNode } from "react";
import { DEFAULT_QUEUE } from "@/lib/core/policy/routing";
import { count } from "@/lib/core/text";
import { TEXT } from "../ui/tone";
import { Ago, Countdown } from "../ui/time";
import { CutLine } from "../values/text";
import { ItemLink } from "./item-link";
import { rowKey, type Item, type Items } from "./items";
import { DueMark } from "./routing";
import { useHeldRows } from "./use-held-rows";

interface ItemListProps {
  items: Item[];
  total: Items["total"];
  selected: Item | undefined;
}

export function ItemList({ items, total, selected }: ItemListProps): ReactNode {
  const { rows, isGone, holding } = useHeldRows(items, rowKey);
  return (
    <ul {...holding}>
      {rows.map((item, index) => (
        <Fragment key={rowKey(item)}>
          {item.group !== rows[index - 1]?.group && (
            <li className="sticky top-0 z-10 flex justify-between border-b bg-canvas px-4 py-1 text-xs text-muted">
              <span className="font-medium">{item.group}</span>
              {item.incident && total && (
                <span className="tabular-nums">
                  {total.escalations.toLocaleString("en")} from {count(total.incidents, "cause")}
                </span>
              )}
            </li>
          )}
          <Row item={item} selected={item === selected} gone={isGone(rowKey(item))} />
        </Fragment>
      ))}
    </ul>
  );
}

const Row = memo(function Row({ item, selected, gone }: { item: Item; selected: boolean; gone: boolean }): ReactNode {
  const { routing, incident, escalation } = item;
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  return (
    <li ref={row} className="scroll-mt-7 border-b [contain-intrinsic-size:auto_4.625rem] [content-visibility:auto]">
      <ItemLink
        to={item}
        aria-current={selected}
        className={clsx(
          "grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 px-4 py-2 -outline-offset-2",
          selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-canvas",
        )}
      >
        <item.look.icon className={clsx("row-span-3 mt-0.5", TEXT[item.look.tone])} />
        <span className="flex items-center gap-2">
          <CutLine className={clsx("font-medium", gone && "text-muted line-through")}>{item.title}</CutLine>
          {item.kind === "incident" && incident && (
            <span className="flex shrink-0 items-center gap-1 rounded-full border border-edge/40 bg-raised px-1.5 text-xs/4 font-semibold tabular-nums">
              <Layers className="size-3 text-muted" />
              {incident.count.toLocaleString("en")}
              <span className="sr-only"> escalations</span>
            </span>
          )}
          <span className="ml-auto text-xs text-muted">
            <Ago at={item.since} />
          </span>
        </span>
        <span className="flex items-center gap-2 text-muted">
          <CutLine className="mr-auto">{item.goal}</CutLine>
          {!!escalation?.comments.length && <MessageSquare role="img" aria-label="Has comments" className="size-3" />}
          {routing && routing.queue !== DEFAULT_QUEUE && (
            <span className="max-w-24 shrink-0 truncate rounded bg-subtle px-1.5 text-xs">{routing.queue}</span>
          )}
        </span>
        <span className="flex items-center gap-2 text-xs text-muted">
          <span className={clsx("mr-auto shrink-0", !gone && TEXT[item.look.tone])}>
            {gone ? "No longer here" : item.state}
          </span>
          <span className="truncate">{item.person}</span>
          {routing && escalation?.snoozed_until && (
            <span className="shrink-0">
              Wakes <Countdown at={escalation.snoozed_until} />
            </span>
          )}
          {routing && !gone && <DueMark routing={routing} />}
        </span>
      </ItemLink>
    </li>
  );
});
