import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { NODE, type Layout, type Point } from "./layout";

const MARGIN = 36;
const READABLE_ZOOM = 0.7;

interface Framing {
  /** Brings the step of interest back into view. */
  refocus: () => void;
  /** Once a person has moved the view, it stays where they put it. */
  onMovedByHand: () => void;
}

/** Shows the whole plan if it can be read so, and otherwise as much as fits around the step of interest. */
export function useFraming(
  { positions }: Layout,
  focusId: string | undefined,
  selectedId: string | undefined,
): Framing {
  const flow = useReactFlow();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const movedByHand = useRef(false);

  function refocus(): void {
    const corners = [...positions.values()];
    const focus = positions.get(selectedId ?? "") ?? positions.get(focusId ?? "") ?? corners[0];
    if (!focus || !width || !height) return;
    const span = (axis: keyof Point, size: number): Span => ({
      start: Math.min(...corners.map((corner) => corner[axis])),
      end: Math.max(...corners.map((corner) => corner[axis])) + size,
      focus: focus[axis] + size / 2,
    });
    const [across, down] = [span("x", NODE.width), span("y", NODE.height)];
    const fit = Math.min(
      (width - 2 * MARGIN) / (across.end - across.start),
      (height - 2 * MARGIN) / (down.end - down.start),
    );
    const zoom = fit < READABLE_ZOOM ? 0.85 : Math.min(1, fit);
    void flow.setViewport({ x: offset(across, width, zoom), y: offset(down, height, zoom), zoom });
  }

  const frame = useEffectEvent(() => {
    if (!movedByHand.current) refocus();
  });
  useEffect(() => frame(), [positions, width, height, flow.viewportInitialized]);

  const reveal = useEffectEvent(() => {
    const corner = positions.get(selectedId ?? "");
    if (!corner) return;
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [x + (corner.x + NODE.width / 2) * zoom, y + (corner.y + NODE.height / 2) * zoom];
    if (left < 0 || left > width || top < 0 || top > height) refocus();
  });
  useEffect(() => reveal(), [selectedId]);

  return { refocus, onMovedByHand: () => void (movedByHand.current = true) };
}

interface Span {
  start: number;
  end: number;
  focus: number;
}

/** Centres what fits. What does not is centred on the focus, but leaves no empty space past its ends. */
function offset({ start, end, focus }: Span, room: number, zoom: number): number {
  if ((end - start) * zoom <= room - 2 * MARGIN) return (room - (start + end) * zoom) / 2;
  return Math.min(MARGIN - start * zoom, Math.max(room - MARGIN - end * zoom, room / 2 - focus * zoom));
}
