import { Bookmark, BookmarkPlus, Inbox, Trash2, UsersRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { SavedView } from "@/lib/contract/team";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { useAction, useLive } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { Picker, type Option } from "../ui/picker";
import { toast } from "../ui/toast";
import { useKeys } from "../ui/use-keys";
import { CutLine } from "../values/text";
import { filtersIn, NO_FILTERS, queryOf, TABS, useFilters, type Filters } from "./filters";

/** Opens, saves and removes named sets of filters. The button carries the name of the one in use. */
export function ViewsButton(): ReactNode {
  const { actor } = useMe();
  const [filters, setFilters] = useFilters();
  const [open, setOpen] = useState(false);
  const views =
    useLive<Page<SavedView>>("/views", { limit: 1000 }).data?.data.filter(({ page }) => page === "queue") ?? [];
  const query = queryOf(filters);
  const inUse = views.filter((view) => queryOf(filtersIn(view.query)) === query);
  const request = useAction(
    ({ path, body }: { path: string; body?: object; done: string }) => post(path, body),
    (_, { done }) => {
      toast(done);
      setOpen(false);
    },
  );
  function show(): void {
    request.reset();
    setOpen(true);
  }
  useKeys({ v: { label: "Open or save a view", group: "Find", run: show } });

  function opening(wanted: Filters): Pick<Option, "checked" | "choose"> {
    return {
      checked: queryOf(wanted) === query,
      choose() {
        setFilters(wanted, "push");
        setOpen(false);
      },
    };
  }
  const options: Option[] = [
    ...views.map(({ name, shared, owner, query: saved }) => ({
      group: "Saved",
      label: name,
      icon: shared ? UsersRound : Bookmark,
      hint: shared && `shared by ${owner.id === actor.id ? "you" : owner.name}`,
      ...opening(filtersIn(saved)),
    })),
    ...Object.entries(TABS).map(([label, tab]) => ({
      group: "Built in",
      label,
      icon: Inbox,
      ...opening({ ...NO_FILTERS, ...tab }),
    })),
    ...inUse
      .filter(({ owner }) => owner.id === actor.id || actor.role === "admin")
      .map(({ id, name }) => ({
        group: "The view in use",
        label: `Remove “${name}”`,
        icon: Trash2,
        choose: () => request.mutate({ path: `/views/${id}/remove`, done: "View removed" }),
      })),
  ];
  const saving = (name: string): Option[] =>
    [false, true].map((shared) => ({
      group: "Save the filters in use",
      label: `Save as “${name}”`,
      icon: shared ? UsersRound : BookmarkPlus,
      hint: shared ? "for everyone" : "for you",
      choose: () =>
        request.mutate({ path: "/views", body: { name, page: "queue", query, shared }, done: "View saved" }),
    }));

  return (
    <>
      <Button icon={Bookmark} shortcut="v" onClick={show}>
        <CutLine className="max-w-40 max-sm:sr-only">{inUse[0]?.name ?? "Views"}</CutLine>
      </Button>
      {open && (
        <Picker
          title="Views"
          placeholder="Find a view, or type a name to save this one…"
          options={options}
          fromText={mayDecide(actor) ? saving : undefined}
          action={request}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
