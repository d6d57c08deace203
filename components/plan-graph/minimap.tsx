import { Panel, useReactFlow, useViewport, useViewportStore } from "@xyflow/react";
import { memo, useMemo, type PointerEvent, type ReactNode } from "react";
import { isMatch } from "./elements";
import { inTrouble, type GraphStep } from "./graph-step";
import { NODE, type Layout, type Point } from "./layout";

const SIZE = { x: 144, y: 96 };
const PADDING = 6;
const LARGEST_SCALE = 0.1;
/** Past this, a long chain or a wide fan is stretched, so that it is more than a line. */
const SMALLEST_SCALE = { x: 0.03, y: 0.04 };

/** From the lowest layer to the highest. */
const LAYERS = ["neutral", "good", "accent", "found", "warn", "bad"] as const;
const COLOUR = { neutral: "edge", good: "good", accent: "accent", found: "ink", warn: "warn", bad: "bad" };

interface MinimapProps {
  steps: GraphStep[];
  layout: Layout;
  matches: ReadonlySet<string> | undefined;
  onMove: () => void;
}

interface Projection {
  scale: Point;
  shift: Point;
}

/** One path for each colour. React Flow's own minimap has a component for each node, too many for a large plan. */
export const Minimap = memo(function Minimap({ steps, layout, matches, onMove }: MinimapProps): ReactNode {
  const flow = useReactFlow();
  const projection = useMemo(() => project([...layout.positions.values()]), [layout]);
  const { scale, shift } = projection;
  const paths = useMemo(() => {
    const layers = new Map(LAYERS.map((layer) => [layer, new Map<number, string>()]));
    for (const step of steps) {
      const corner = layout.positions.get(step.definition.id);
      const found = isMatch(step, matches);
      const layer = layers.get(found ? "found" : step.look.tone);
      if (!corner || !layer) continue;
      const [x, y] = [Math.round(corner.x * scale.x + shift.x), Math.round(corner.y * scale.y + shift.y)];
      if (layer.has(x * SIZE.y + y)) continue;
      const least = found || inTrouble(step) ? 4 : 1;
      const [width, height] = [Math.max(least, NODE.width * scale.x), Math.max(least, NODE.height * scale.y)];
      layer.set(x * SIZE.y + y, `M${x} ${y}h${width.toFixed(1)}v${height.toFixed(1)}H${x}z`);
    }
    return [...layers].map(([layer, boxes]) => ({ layer, path: [...boxes.values()].join("") }));
  }, [steps, layout, matches, scale, shift]);

  function pan(event: PointerEvent<SVGSVGElement>): void {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const [x, y] = [(event.clientX - left - shift.x) / scale.x, (event.clientY - top - shift.y) / scale.y];
    onMove();
    void flow.setCenter(x, y, { zoom: flow.getZoom() });
  }

  return (
    <Panel position="bottom-right" className="card mr-2 mb-6 overflow-hidden shadow-xs max-md:hidden">
      <svg
        role="img"
        aria-label="Overview of the plan"
        width={SIZE.x}
        height={SIZE.y}
        className="cursor-pointer touch-none"
        onPointerDown={pan}
        onPointerMove={pan}
      >
        {paths.map(({ layer, path }) => (
          <path key={layer} d={path} fill={`var(--color-${COLOUR[layer]})`} opacity={layer === "neutral" ? 0.5 : 1} />
        ))}
        <InView {...projection} />
      </svg>
    </Panel>
  );
});

function InView({ scale, shift }: Projection): ReactNode {
  const { x, y, zoom } = useViewport();
  const width = useViewportStore((view) => view.width);
  const height = useViewportStore((view) => view.height);
  return (
    <rect
      x={shift.x - (x / zoom) * scale.x}
      y={shift.y - (y / zoom) * scale.y}
      width={Math.max(3, (width / zoom) * scale.x)}
      height={Math.max(3, (height / zoom) * scale.y)}
      rx={2}
      className="fill-accent/10 stroke-accent"
    />
  );
}

function project(corners: Point[]): Projection {
  const extent = (axis: keyof Point, size: number): { start: number; length: number; fit: number } => {
    const start = Math.min(...corners.map((corner) => corner[axis]));
    const length = Math.max(...corners.map((corner) => corner[axis])) + size - start;
    return { start, length, fit: Math.min(LARGEST_SCALE, (SIZE[axis] - 2 * PADDING) / length) };
  };
  const [x, y] = [extent("x", NODE.width), extent("y", NODE.height)];
  const scale = {
    x: Math.min(x.fit, Math.max(y.fit, SMALLEST_SCALE.x)),
    y: Math.min(y.fit, Math.max(x.fit, SMALLEST_SCALE.y)),
  };
  const centred = (axis: keyof Point, { start, length }: typeof x): number =>
    SIZE[axis] / 2 - (start + length / 2) * scale[axis];
  return { scale, shift: { x: centred("x", x), y: centred("y", y) } };
}
