import { useKeys } from "./use-keys";

/** `j` and `k` move the focus through the page's `data-row` elements. */
export function useRowKeys(): void {
  useKeys({
    j: { label: "Next row", group: "Move", repeats: true, run: () => moveFocus(1) },
    k: { label: "Previous row", group: "Move", repeats: true, run: () => moveFocus(-1) },
  });
}

function moveFocus(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  rows[Math.max(0, rows.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}
