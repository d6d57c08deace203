import type { ComponentProps, ReactNode } from "react";
import { setInUrl } from "../ui/use-url-state";
import type { Item } from "./items";

export type Selection = Pick<Item, "kind" | "id">;

/** Opens an item beside the list, or with none closes the one that is open. The filters stay. */
export function select(item: Selection | undefined, mode?: "push"): void {
  setInUrl({ escalation: "", incident: "", patch: "", ...(item && { [item.kind]: item.id }) }, mode);
}

export function ItemLink({ to, ...rest }: { to: Selection } & ComponentProps<"a">): ReactNode {
  return (
    <a
      href={`?${to.kind}=${to.id}`}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        select(to, "push");
      }}
      {...rest}
    />
  );
}
