import { Background, NodeToolbar, Position, ReactFlow, ReactFlowProvider, type OnMove } from "@xyflow/react";
import { use, useCallback, useMemo, useState, type KeyboardEvent, type ReactNode } from "react";
import { Elements, nodeIdOf, stepIdOf } from "./elements";
import { firstInFold, NO_FOLDS, type Picture } from "./folds";
import { Legend, ViewControls } from "./graph-panels";
import { stepOfInterest } from "./graph-step";
import { isLarge, type Direction } from "./layout";
import { LINK_LOOK, LinkEdge } from "./link-edge";
import { useLinkEditing, type LinkEdit } from "./link-editing";
import { Minimap } from "./minimap";
import { StepNode } from "./step-node";
import type { Folding } from "./use-folding";
import { useFraming } from "./use-framing";
import { GraphMemoryContext, useLayout } from "./use-layout";

const NODE_TYPES = { step: StepNode };
const EDGE_TYPES = { link: LinkEdge };
const KEY_HELP = "Press Enter to open it.";
const ARIA_LABELS = { "node.a11yDescription.default": KEY_HELP, "node.a11yDescription.keyboardDisabled": KEY_HELP };
const DRAGGED_LINK = { ...LINK_LOOK.order.style, stroke: "var(--color-accent)", strokeWidth: 2 };

export interface GraphProps {
  label: string;
  open: boolean;
  direction?: Direction;
  /** Set in a page that scrolls: the wheel then scrolls the page, and there is no minimap. */
  inline?: boolean;
  selectedId: string | undefined;
  onSelect: (id: string | undefined) => void;
}

interface CanvasProps extends GraphProps {
  picture: Picture;
  folding?: Pick<Folding, "folds" | "unfold">;
  matches?: ReadonlySet<string>;
  /** Makes the links editable. */
  onLinkEdit?: (edit: LinkEdit) => void;
  /** Stands beside the selected step. */
  menu?: ReactNode;
}

/** Fills its parent. */
export function GraphCanvas(props: CanvasProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Canvas {...props} />
    </ReactFlowProvider>
  );
}

function Canvas(props: CanvasProps): ReactNode {
  const { label, picture, open, direction = "down", inline = false, selectedId, matches, onSelect, menu } = props;
  const { folds = NO_FOLDS, unfold } = props.folding ?? {};
  const { steps, links } = picture;
  const remembered = use(GraphMemoryContext);
  const memory = inline ? null : remembered;
  const shape = useMemo(
    () => ({
      ids: steps.map((step) => step.definition.id),
      links: links.filter((link) => !link.aside),
      folds,
      direction,
    }),
    [steps, links, folds, direction],
  );
  const layout = useLayout(shape, remembered?.laid);
  const focusId = useMemo(() => stepOfInterest(steps, open)?.definition.id, [steps, open]);
  const framing = useFraming({ laid: layout, focusId, selectedId, memory });
  const { anchor, onMovedByHand } = framing;
  const { handlers, chosenLink, toolbar, dismiss } = useLinkEditing(props.onLinkEdit);
  const editable = props.onLinkEdit !== undefined;

  const [elements] = useState(() => new Elements());
  const { nodes, edges } = useMemo(() => {
    const drawing = { steps, links, layout, direction, open, selectedId, matches, editable, chosenLink };
    return { nodes: elements.nodesOf(drawing), edges: elements.edgesOf(drawing) };
  }, [elements, steps, links, layout, direction, open, selectedId, matches, editable, chosenLink]);
  const large = isLarge(steps.length, links.length);

  // React Flow draws every node again when a handler changes.
  const activate = useCallback(
    (_: unknown, node?: { id: string }) => {
      dismiss();
      const id = node && stepIdOf(node.id);
      const [first, corner] = [firstInFold(id ?? ""), layout.positions.get(id ?? "")];
      if (first === undefined || !corner) return onSelect(id);
      anchor(first, corner);
      unfold?.(first);
      requestAnimationFrame(() =>
        document.querySelector<HTMLElement>(`[data-id="${nodeIdOf(first)}"]`)?.focus({ preventScroll: true }),
      );
    },
    [dismiss, layout, onSelect, anchor, unfold],
  );
  const onMove = useCallback<OnMove>(
    (event, viewport) => {
      if (event) onMovedByHand();
      memory?.keep({ viewport });
    },
    [onMovedByHand, memory],
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") dismiss();
    const { id } = (event.target as HTMLElement).dataset;
    if (id === undefined || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    activate(event, { id });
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
      nodesConnectable={editable}
      connectOnClick={false}
      connectionLineStyle={DRAGGED_LINK}
      connectionDragThreshold={6}
      reconnectRadius={8}
      elementsSelectable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      onlyRenderVisibleElements={large}
      minZoom={large ? 0.3 : 0.1}
      maxZoom={1.5}
      zoomOnScroll={false}
      zoomOnDoubleClick={false}
      panOnScroll={!inline}
      preventScrolling={!inline}
      onNodeClick={activate}
      onPaneClick={activate}
      onKeyDown={onKeyDown}
      onMove={onMove}
      {...handlers}
    >
      <Background gap={20} />
      <Legend links={links} partial={edges.length < links.length} />
      <ViewControls framing={framing} upright={direction === "down"} keyed={!inline} />
      {!inline && !toolbar && <Minimap steps={steps} layout={layout} matches={matches} onMove={onMovedByHand} />}
      {menu && selectedId !== undefined && (
        <NodeToolbar isVisible nodeId={nodeIdOf(selectedId)} position={Position.Top} align="end" offset={4}>
          {menu}
        </NodeToolbar>
      )}
      {toolbar}
    </ReactFlow>
  );
}
