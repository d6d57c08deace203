import { useReactFlow, useReactFlowStoreApi, useViewportStore } from "@xyflow/react";
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { NODE, type Point } from "./layout";
import type { GraphMemory, Laid } from "./use-layout";

const MARGIN = 36;
const READABLE_ZOOM = 0.7;

interface Subject {
  laid: Laid;
  /** The step to show, unless one is selected. */
  focusId: string | undefined;
  selectedId: string | undefined;
  /** Only a page's main graph has one. It then also keeps its view through a patch. */
  memory: GraphMemory | null;
}

export interface Framing {
  /** Brings the step of interest back into view. */
  refocus: () => void;
  /** Once a person has moved the view, it stays where they put it. */
  onMovedByHand: () => void;
  /** In the next layout, the step will be where this corner is now. */
  anchor: (id: string, corner: Point) => void;
}

/** Shows the whole plan if it can be read so, and otherwise as much as fits around the step of interest. */
export function useFraming({ laid, focusId, selectedId, memory }: Subject): Framing {
  const { positions, lineage } = laid;
  const flow = useReactFlow();
  const { optionsStore } = useReactFlowStoreApi();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  const ready = flow.viewportInitialized && width > 0 && height > 0;
  const framed = useRef<{ lineage: symbol; width: number }>(null);
  const movedByHand = useRef(false);
  const anchored = useRef<{ id: string; corner: Point }>(null);
  const focus = positions.get(selectedId ?? "") ?? positions.get(focusId ?? "");

  function frame(keptZoom?: number): void {
    const corners = [...positions.values()];
    if (!focus || !ready) return;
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
    const zoom = keptZoom ?? (fit < READABLE_ZOOM ? 0.85 : Math.min(1, fit));
    void flow.setViewport({ x: offset(across, width, zoom), y: offset(down, height, zoom), zoom });
  }

  function reveal(): void {
    if (!focus) return;
    const { x, y, zoom } = flow.getViewport();
    const [left, top] = [x + (focus.x + NODE.width / 2) * zoom, y + (focus.y + NODE.height / 2) * zoom];
    const edge = (NODE.height / 2) * zoom;
    if (left < edge || left > width - edge || top < edge || top > height - edge) frame(zoom);
  }

  const follow = useEffectEvent(() => {
    const [last, anchor] = [framed.current, anchored.current];
    const moved = anchor && positions.get(anchor.id);
    [framed.current, anchored.current] = [{ lineage, width }, null];
    if (!last && memory?.viewport && memory.laid?.lineage === lineage) {
      void flow.setViewport(memory.viewport);
    } else if (moved) {
      const { x, y, zoom } = flow.getViewport();
      const { corner } = anchor;
      void flow.setViewport({ x: x + (corner.x - moved.x) * zoom, y: y + (corner.y - moved.y) * zoom, zoom });
    } else if (last?.lineage !== lineage) {
      movedByHand.current = false;
      frame();
    } else if (!movedByHand.current && !optionsStore.getState().domNode?.matches(":hover")) {
      if (memory && last.width === width) reveal();
      else frame();
    }
    memory?.keep({ laid });
  });
  // A change of height alone is left out: the controls below the graph cause those as the run goes on.
  useLayoutEffect(() => void (ready && follow()), [ready, laid, width]);

  const revealSelected = useEffectEvent(() => positions.has(selectedId ?? "") && reveal());
  useEffect(() => void (ready && revealSelected()), [ready, selectedId]);

  return {
    refocus: () => frame(),
    onMovedByHand: useCallback(() => void (movedByHand.current = true), []),
    anchor: useCallback((id, corner) => void (anchored.current = { id, corner }), []),
  };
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
