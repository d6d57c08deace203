import clsx from "clsx";
import { Fragment, useEffect, useRef, useState, type ReactNode } from "react";
import { TEXT } from "../ui/tone";
import { Ago } from "../ui/time";
import { Line } from "../values/text";
import type { Item } from "./items";

interface ItemListProps {
  items: Item[];
  selectedId: string;
  onSelect: (item: Item) => void;
}

export function ItemList({ items, selectedId, onSelect }: ItemListProps): ReactNode {
  // Under a mouse the rows hold their places: arrivals go to the end, and a row that has left stays, struck through.
  const [held, setHeld] = useState<Item[] | null>(null);
  const live = new Map(items.map((item) => [item.id, item]));
  const rows = new Map([...(held ?? []), ...items].map((item) => [item.id, item]));
  return (
    <ul
      onPointerMove={(event) => event.pointerType === "mouse" && held === null && setHeld(items)}
      onPointerLeave={() => setHeld(null)}
    >
      {[...rows.values()].map((item, index, all) => (
        <Fragment key={item.id}>
          {item.group !== all[index - 1]?.group && (
            <li className="border-b bg-canvas px-4 py-1 text-xs font-medium text-muted">{item.group}</li>
          )}
          <Row item={item} selected={item.id === selectedId} gone={!live.has(item.id)} onSelect={onSelect} />
        </Fragment>
      ))}
    </ul>
  );
}

function Row({
  item,
  selected,
  gone,
  onSelect,
}: {
  item: Item;
  selected: boolean;
  gone: boolean;
  onSelect: (item: Item) => void;
}): ReactNode {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) row.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);
  return (
    <li ref={row} className="border-b">
      <a
        href={`?${item.kind}=${item.id}`}
        aria-current={selected}
        onClick={(event) => {
          if (event.metaKey || event.ctrlKey || event.shiftKey) return;
          event.preventDefault();
          onSelect(item);
        }}
        className={clsx(
          "grid grid-cols-[auto_minmax(0,1fr)] gap-x-2.5 px-4 py-2.5 -outline-offset-2",
          selected ? "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]" : "hover:bg-canvas",
        )}
      >
        <item.look.icon className={clsx("row-span-3 mt-0.5", TEXT[item.look.tone])} />
        <span className="flex items-baseline justify-between gap-2">
          <span className={clsx("truncate font-medium", gone && "text-muted line-through")}>
            <Line>{item.title}</Line>
          </span>
          <span className="text-xs text-muted">
            <Ago at={item.since} />
          </span>
        </span>
        <span className="truncate text-muted">
          <Line>{item.goal}</Line>
        </span>
        <span className="flex justify-between gap-2 text-xs text-muted">
          <span className={clsx("shrink-0", !gone && TEXT[item.look.tone])}>
            {gone ? "No longer here" : item.state}
          </span>
          <span className="truncate">{item.person}</span>
        </span>
      </a>
    </li>
  );
}
