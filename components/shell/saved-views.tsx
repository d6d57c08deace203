import clsx from "clsx";
import { Bookmark, UsersRound } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { SavedView } from "@/lib/contract/team";
import { useLive } from "../api/queries";
import { Link } from "../ui/link";
import { CutLine } from "../values/text";

const PATHS: Record<SavedView["page"], string> = { queue: "/", review: "/review", runs: "/runs", history: "/history" };
const MOST_LISTED = 8;

export function useSavedViews(): SavedView[] {
  return useLive<Page<SavedView>>("/views", { limit: 1000 }).data?.data ?? [];
}

export function addressOf({ page, query }: SavedView): string {
  return `${PATHS[page]}?${query}`;
}

/** The first few, in the sidebar. The palette has them all. */
export function SavedViews(): ReactNode {
  const views = useSavedViews().slice(0, MOST_LISTED);
  const path = usePathname();
  const params = useSearchParams();
  const inUse = ({ page, query }: SavedView): boolean =>
    query !== "" &&
    PATHS[page] === path &&
    [...new URLSearchParams(query)].every(([name, value]) => params.get(name) === value);
  if (views.length === 0) return null;
  return (
    <nav aria-label="Saved views" className="space-y-0.5 px-2 pt-4 max-md:hidden">
      <p className="px-2 pb-0.5 text-xs text-muted">Views</p>
      {views.map((view) => (
        <Link
          key={view.id}
          href={addressOf(view)}
          prefetch={false}
          aria-current={inUse(view) || undefined}
          className={clsx(
            "flex h-7 items-center gap-2.5 rounded-md px-2 hover:bg-subtle hover:text-ink",
            inUse(view) ? "font-medium" : "text-muted",
          )}
        >
          {view.shared ? <UsersRound /> : <Bookmark />}
          <CutLine>{view.name}</CutLine>
        </Link>
      ))}
    </nav>
  );
}
