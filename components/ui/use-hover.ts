import { useState, type DOMAttributes } from "react";

/** Whether a mouse is over an element, so that a live list can hold still under it. */
export function useHover(): [boolean, DOMAttributes<HTMLElement>] {
  const [hovered, setHovered] = useState(false);
  return [
    hovered,
    {
      onPointerMove: (event) => setHovered(event.pointerType === "mouse"),
      onPointerLeave: () => setHovered(false),
    },
  ];
}
