import clsx from "clsx";
import { Inbox, ScrollText, Settings, ShieldCheck, Workflow, type LucideIcon } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useMe } from "../api/me";
import { useQueueItems, useReviewItems } from "../queue/items";
import { Key } from "../ui/button";

export function Navigation(): ReactNode {
  const { actor } = useMe();
  const queue = useQueueItems();
  const review = useReviewItems();
  const mine = review.items?.filter((item) => item.mayApprove);
  return (
    <nav aria-label="Main" className="row-start-3 flex px-2 md:row-start-2 md:flex-col md:gap-0.5">
      <Destination href="/" icon={Inbox} label="Queue" count={queue.items?.length} more={queue.hasMore} />
      <Destination href="/review" icon={ShieldCheck} label="Review" count={mine?.length} more={review.hasMore} />
      <Destination href="/runs" icon={Workflow} label="Runs" />
      <Destination href="/history" icon={ScrollText} label="History" />
      {actor.role === "admin" && <Destination href="/admin" icon={Settings} label="Admin" />}
      <div className="mt-auto space-y-2 px-2 pb-4 text-xs text-muted max-md:hidden">
        <p aria-hidden>
          <Key name="j" /> <Key name="k" /> move · <Key name="/" /> search
        </p>
        <p className="border-t pt-2">
          <span className="block truncate font-medium text-ink">{actor.name}</span>
          <span className="capitalize">{actor.role}</span>
        </p>
      </div>
    </nav>
  );
}

interface DestinationProps {
  href: string;
  icon: LucideIcon;
  label: string;
  count?: number;
  more?: boolean;
}

function Destination({ href, icon: Icon, label, count, more }: DestinationProps): ReactNode {
  const path = usePathname();
  const current = path === href || path.startsWith(`${href}/`);
  return (
    <Link
      href={href}
      aria-current={current ? "page" : undefined}
      className={clsx(
        "relative flex items-center rounded-md font-medium max-md:flex-1 max-md:flex-col max-md:gap-0.5 max-md:py-2 max-md:text-xs md:h-8 md:gap-2.5 md:px-2",
        current ? "max-md:text-accent md:bg-line/70" : "text-muted hover:text-ink md:hover:bg-subtle",
      )}
    >
      <Icon />
      {label}{" "}
      {!!count && (
        <span className="min-w-4.5 rounded-full bg-solid px-1 text-center text-[0.6875rem]/4.5 text-on-solid tabular-nums max-md:absolute max-md:top-1 max-md:left-1/2 max-md:ml-2 md:ml-auto">
          {more ? `${count}+` : count}
        </span>
      )}
    </Link>
  );
}
