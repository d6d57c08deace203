import { useState, type DOMAttributes } from "react";

interface HeldRows<Row> {
  rows: Row[];
  isGone: (key: string) => boolean;
  /** For the element that holds the rows. */
  holding: DOMAttributes<HTMLElement>;
}

/** Under a mouse the rows keep their places: arrivals go to the end, and a row that has left stays until it moves off. */
export function useHeldRows<Row>(live: Row[], keyOf: (row: Row) => string): HeldRows<Row> {
  const [held, setHeld] = useState<Row[] | null>(null);
  const keys = new Set(live.map(keyOf));
  return {
    rows: [...new Map([...(held ?? []), ...live].map((row) => [keyOf(row), row])).values()],
    isGone: (key) => !keys.has(key),
    holding: {
      onPointerMove: (event) => event.pointerType === "mouse" && held === null && setHeld(live),
      onPointerLeave: () => setHeld(null),
    },
  };
}
