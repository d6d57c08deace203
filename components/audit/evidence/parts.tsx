import type { ReactNode } from "react";
import { clip } from "@/lib/core/text";
import { Batched } from "../../ui/section";
import { Text } from "../../values/text";

const MOST_CHARACTERS = 4000;

/** Paper has no hover and no time zone, so it says UTC. */
export function Utc({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} className="whitespace-nowrap">
      {at.slice(0, 19).replace("T", " ")} UTC
    </time>
  );
}

/** Text that is cut says so, and where the whole of it is. */
export function Excerpt({ text, seq }: { text: string; seq: number }): ReactNode {
  return (
    <>
      <Text>{clip(text, MOST_CHARACTERS)}</Text>
      {text.length > MOST_CHARACTERS && (
        <strong className="block font-sans font-medium text-warn">
          Cut here. All {text.length.toLocaleString("en")} characters are in event {seq}.
        </strong>
      )}
    </>
  );
}

interface RowsProps<Item> {
  label: string;
  items: Item[];
  whole: boolean | undefined;
  children: (item: Item, index: number) => ReactNode;
}

export function Rows<Item>({ label, items, whole, children }: RowsProps<Item>): ReactNode {
  return (
    <ol aria-label={label} className="divide-y">
      {whole ? items.map(children) : <Batched items={items}>{children}</Batched>}
    </ol>
  );
}

export function Row({ at, events, children }: { at: string | null; events: string; children: ReactNode }): ReactNode {
  return (
    <li className="grid break-inside-avoid grid-cols-1 gap-x-5 gap-y-1 py-2.5 @lg:grid-cols-[9.5rem_minmax(0,1fr)]">
      <div className="flex gap-x-3 text-xs/5 text-muted @lg:flex-col">
        {at && <Utc at={at} />}
        <span>{events}</span>
      </div>
      <div className="space-y-1">{children}</div>
    </li>
  );
}
