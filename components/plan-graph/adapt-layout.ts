import type { Direction, Layout, Point } from "./layout";
import { inOrder, keyOf, linksInto, linksOutOf, type Ends } from "./links";
import { Rows } from "./rows";

/** The layout of a plan that has changed. A step moves only if it must, to stay after something that it waits for. */
export function adaptLayout(before: Layout, ids: string[], links: Ends[], direction: Direction): Layout {
  const rows = new Rows(direction);
  const order = inOrder(ids, links);
  const into = linksInto(links);
  const outOf = linksOutOf(links);
  const oldPlacesAfter = (id: string): Point[] =>
    outOf.get(id)?.flatMap(({ to }) => before.positions.get(to) ?? []) ?? [];

  const rowOf = new Map<string, number>();
  const positions = new Map<string, Point>();
  for (const id of order) {
    const old = before.positions.get(id);
    const earliest = Math.max(...(into.get(id) ?? []).map(({ from }) => (rowOf.get(from) ?? -Infinity) + 1));
    // A new first step goes above those that wait for it, where it pushes nothing down.
    const latest = Math.min(...oldPlacesAfter(id).map((place) => rows.rowOf(place) - 1));
    const row = old ? Math.max(rows.rowOf(old), earliest) : ([earliest, latest].find(Number.isFinite) ?? 0);
    rowOf.set(id, row);
    if (!old || row !== rows.rowOf(old)) continue;
    positions.set(id, old);
    rows.take(old);
  }

  for (const id of order) {
    if (positions.has(id)) continue;
    const old = before.positions.get(id);
    const followers = oldPlacesAfter(id);
    const leaders = into.get(id)?.flatMap(({ from }) => positions.get(from) ?? []) ?? [];
    const near = old ? [old] : followers.length === 1 ? followers : [...leaders, ...followers];
    const wanted = near.reduce((sum, place) => sum + rows.acrossOf(place) / near.length, 0);
    const place = rows.freePlace(rowOf.get(id) ?? 0, wanted);
    positions.set(id, place);
    rows.take(place);
  }

  const stayed = (id: string): boolean => positions.get(id) === before.positions.get(id);
  const bends = new Map<string, Point[]>();
  for (const link of links) {
    const old = before.bends.get(keyOf(link));
    if (old && stayed(link.from) && stayed(link.to) && !old.some((bend) => rows.blocks(bend)))
      bends.set(keyOf(link), old);
  }
  return { positions, bends };
}
