import { useShortcuts, type Shortcut } from "../ui/use-keys";

/** The group of the shell's own shortcuts. */
export const ANYWHERE = "Anywhere";

const RANKS: Record<string, number> = { Decide: -1, Move: 1, [ANYWHERE]: 2 };

/** The active shortcuts in an order that does not depend on what was drawn first. */
export function useListedShortcuts(): Shortcut[] {
  return useShortcuts().toSorted(
    (a, b) => (RANKS[a.group] ?? 0) - (RANKS[b.group] ?? 0) || a.group.localeCompare(b.group),
  );
}
