import { Background, MiniMap, Panel, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import clsx from "clsx";
import { Crosshair, Maximize, Minus, Plus } from "lucide-react";
import { useMemo, type KeyboardEvent, type ReactNode } from "react";
import { Button } from "../ui/button";
import { edgesOf, nodesOf } from "./elements";
import type { GraphStep } from "./graph-step";
import { isLarge, layOut, type Direction, type Ends } from "./layout";
import { LINK_LOOK, LinkEdge } from "./link-edge";
import { withMarks } from "./link-marks";
import { linksOf, type Link } from "./links";
import { StepNode, type StepNodeType } from "./step-node";
import { useFraming } from "./use-framing";

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { link: LinkEdge };
const KEY_HELP = "Press Enter to open this step.";
const ARIA_LABELS = { "node.a11yDescription.default": KEY_HELP, "node.a11yDescription.keyboardDisabled": KEY_HELP };

interface PlanGraphProps {
  label: string;
  steps: GraphStep[];
  open: boolean;
  direction?: Direction;
  /** Set in a page that scrolls: the wheel then scrolls the page, and there is no minimap. */
  inline?: boolean;
  selectedId: string | undefined;
  onSelect: (id: string | undefined) => void;
}

/** Fills its parent. */
export function PlanGraph(props: PlanGraphProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Canvas {...props} />
    </ReactFlowProvider>
  );
}

function Canvas({ label, steps, open, direction = "down", inline, selectedId, onSelect }: PlanGraphProps): ReactNode {
  const links = useMemo(() => {
    const definitions = steps.map((step) => step.definition);
    const drawn = new Set(definitions.map(({ id }) => id));
    const marks = steps.flatMap((step) => step.marks ?? []).filter(({ from }) => drawn.has(from));
    return withMarks(linksOf(definitions, open), marks);
  }, [steps, open]);
  // The shape passes through text, so that steps which differ only in state give the very same layout.
  const shape = useMemo(
    () => JSON.stringify([steps.map((step) => step.definition.id), links.map(({ from, to }) => ({ from, to }))]),
    [steps, links],
  );
  const layout = useMemo(() => layOut(...(JSON.parse(shape) as [string[], Ends[]]), direction), [shape, direction]);
  const { nodes, edges } = useMemo(() => {
    const drawing = { steps, links, layout, direction, open, selectedId };
    return { nodes: nodesOf(drawing), edges: edgesOf(drawing) };
  }, [steps, links, layout, direction, open, selectedId]);

  const large = isLarge(steps.length, links.length);
  const marked = steps.filter((step) => step.weight === "strong" || step.look.tone === "bad");
  const live = marked.filter(({ weight }) => weight === "strong");
  const trouble = [...live, ...marked].find(({ look }) => look.tone === "bad" || look.tone === "warn") ?? marked[0];
  const { refocus, onMovedByHand } = useFraming(layout, trouble?.definition.id, selectedId);
  const flow = useReactFlow();

  function selectByKey(event: KeyboardEvent): void {
    const id = (event.target as HTMLElement).dataset.id;
    if (id === undefined || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    onSelect(id);
  }

  return (
    <ReactFlow
      aria-label={label}
      className={inline ? "in-page" : undefined}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      ariaLabelConfig={ARIA_LABELS}
      nodesDraggable={false}
      nodesConnectable={false}
      elementsSelectable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      onlyRenderVisibleElements={large}
      minZoom={large ? 0.3 : 0.1}
      maxZoom={1.5}
      zoomOnScroll={false}
      panOnScroll={!inline}
      preventScrolling={!inline}
      onNodeClick={(_, node) => onSelect(node.id)}
      onPaneClick={() => onSelect(undefined)}
      onKeyDown={selectByKey}
      onMove={(event) => event && onMovedByHand()}
    >
      <Background gap={20} />
      <Legend links={links} large={large} />
      <Panel
        position="top-right"
        className={clsx("card m-2 flex shadow-xs *:size-7!", direction === "down" && "flex-col")}
        onClick={onMovedByHand}
      >
        <Button variant="ghost" icon={Plus} aria-label="Zoom in" title="Zoom in" onClick={() => void flow.zoomIn()} />
        <Button
          variant="ghost"
          icon={Minus}
          aria-label="Zoom out"
          title="Zoom out"
          onClick={() => void flow.zoomOut()}
        />
        <Button
          variant="ghost"
          icon={Maximize}
          aria-label="Fit the plan"
          title="Fit the plan"
          onClick={() => void flow.fitView({ maxZoom: 1 })}
        />
        <Button
          variant="ghost"
          icon={Crosshair}
          aria-label="Back to the step"
          title="Back to the step"
          onClick={refocus}
        />
      </Panel>
      {!inline && (
        <MiniMap<StepNodeType>
          pannable
          zoomable
          ariaLabel="Overview of the plan"
          width={144}
          height={96}
          nodeColor={minimapColour}
          className="card mr-2 mb-6 overflow-hidden max-md:hidden"
        />
      )}
    </ReactFlow>
  );
}

function minimapColour({ data: { look } }: StepNodeType): string {
  return look.tone === "neutral" ? "var(--color-edge)" : `var(--color-${look.tone})`;
}

function Legend({ links, large }: { links: Link[]; large: boolean }): ReactNode {
  const kinds = [...new Set(links.map((link) => link.kind))].sort();
  return (
    <Panel
      position="bottom-left"
      className="m-0 flex flex-wrap gap-x-3 rounded-tr-md bg-canvas px-2.5 py-1 text-[0.6875rem] text-muted"
    >
      {kinds.map((kind) => (
        <span key={kind} className="flex items-center gap-1.5">
          <svg width="20" height="4" aria-hidden>
            <path d="M0 2h20" style={LINK_LOOK[kind].style} />
          </svg>
          {LINK_LOOK[kind].label}
        </span>
      ))}
      {large && <span>Links show for the selected step</span>}
    </Panel>
  );
}
