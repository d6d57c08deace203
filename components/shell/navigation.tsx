import clsx from "clsx";
import { Ellipsis } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import { useMe } from "../api/me";
import { useLive } from "../api/queries";
import { useQueueItems } from "../queue/items";
import { useReviewQueue } from "../review/use-review-queue";
import { Link } from "../ui/link";
import { Menu, MenuItem } from "../ui/menu";
import { isAt, MAIN_PAGES, otherPages, type Destination } from "./pages";

const ENTRY =
  "relative flex shrink-0 items-center rounded-md font-medium whitespace-nowrap max-md:flex-1 max-md:flex-col max-md:gap-0.5 max-md:py-2 max-md:text-xs md:h-8 md:gap-2.5 md:px-2";
const CURRENT = "max-md:text-accent md:bg-line/70";
const IDLE = "text-muted hover:text-ink md:hover:bg-subtle";
const ON_TAB = "max-md:absolute max-md:top-1 max-md:left-1/2 max-md:ml-2";

interface Tally {
  count: number | undefined;
  more: boolean;
  /** What is counted, for a screen reader. */
  of: string;
  bad?: boolean;
}

/** A column of links, or on a phone a row of tabs with the rest under More. */
export function Navigation(): ReactNode {
  const others = otherPages(useMe().actor);
  const path = usePathname();
  const tallies = useTallies();
  const link = (page: Destination, className?: string): ReactNode => (
    <Link
      key={page.href}
      href={page.href}
      title={`G then ${page.key.toUpperCase()}`}
      aria-current={isAt(path, page) ? "page" : undefined}
      className={clsx(ENTRY, isAt(path, page) ? CURRENT : IDLE, className)}
    >
      <page.icon />
      {page.label} <Count tally={tallies[page.href]} className={ON_TAB} />
    </Link>
  );
  return (
    <nav aria-label="Main" className="flex px-2 md:flex-col md:gap-0.5">
      {MAIN_PAGES.map((page) => link(page))}
      <hr className="mx-2 my-2 max-md:hidden" />
      {others.map((page) => link(page, "max-md:hidden"))}
      <Menu
        trigger={
          <button
            type="button"
            className={clsx(ENTRY, "md:hidden", others.some((page) => isAt(path, page)) ? CURRENT : IDLE)}
          >
            <Ellipsis />
            More <Count tally={tallies["/deliveries"]} className={ON_TAB} />
          </button>
        }
      >
        {others.map((page) => (
          <MenuItem key={page.href} asChild>
            <Link href={page.href}>
              <page.icon className="text-muted" />
              {page.label} <Count tally={tallies[page.href]} className="ml-auto" />
            </Link>
          </MenuItem>
        ))}
      </Menu>
    </nav>
  );
}

function useTallies(): Record<string, Tally> {
  const queue = useQueueItems();
  const review = useReviewQueue();
  const dead = useLive<Page<unknown>>("/deliveries", { status: "dead", limit: 20 }).data;
  return {
    "/": { count: queue.items?.length, more: queue.hasMore, of: "waiting" },
    "/review": { count: review.items?.filter((item) => item.mayApprove).length, more: review.hasMore, of: "for you" },
    "/deliveries": { count: dead?.data.length, more: !!dead?.next_cursor, of: "not delivered", bad: true },
  };
}

function Count({ tally, className }: { tally: Tally | undefined; className: string }): ReactNode {
  if (!tally?.count) return null;
  return (
    <span
      className={clsx(
        "min-w-4.5 rounded-full px-1 text-center text-[0.6875rem]/4.5 text-on-solid tabular-nums md:ml-auto",
        tally.bad ? "bg-solid-bad" : "bg-solid",
        className,
      )}
    >
      {tally.more ? `${tally.count}+` : tally.count}
      <span className="sr-only"> {tally.of}</span>
    </span>
  );
}
