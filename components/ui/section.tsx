import { ChevronRight } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { Button } from "./button";

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="min-w-0 space-y-2">
      <div className="flex items-center justify-between gap-3 text-xs text-muted">
        <h3 className="font-medium">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Draws its content only while open, because that may be large. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex min-h-6 w-fit items-center gap-1 rounded text-xs font-medium text-muted hover:text-ink">
        <ChevronRight className={open ? "size-3.5 rotate-90" : "size-3.5"} />
        {summary}
      </summary>
      {open && <div className="mt-1.5 space-y-2">{children}</div>}
    </details>
  );
}

/** Labelled facts in two columns. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-5 gap-y-1.5">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <Fragment key={label}>
              <dt className="max-w-28 text-muted">{label}</dt>
              <dd className="text-pretty">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

const BATCH = 50;

/** List items, a batch at a time, for lists that a large plan can make thousands long. */
export function Batched<Item>({
  items,
  children,
}: {
  items: Item[];
  children: (item: Item, index: number) => ReactNode;
}): ReactNode {
  const [shown, setShown] = useState(BATCH);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li className="list-none p-2">
          <Button onClick={() => setShown(shown * 2)}>
            Show more ({(items.length - shown).toLocaleString("en")} left)
          </Button>
        </li>
      )}
    </>
  );
}
