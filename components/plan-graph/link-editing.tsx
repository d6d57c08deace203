import { EdgeToolbar, useReactFlow, type ReactFlowProps } from "@xyflow/react";
import { Plus, Unlink } from "lucide-react";
import { useMemo, useRef, useState, type ReactNode } from "react";
import { Button } from "../ui/button";
import { nodeIdOf, stepIdOf } from "./elements";
import { firstInFold } from "./folds";
import type { Point } from "./layout";
import type { LinkEdgeType } from "./link-edge";
import { keyOf, type Ends, type Link } from "./links";
import type { StepNodeType } from "./step-node";

/** What a person asks for by a gesture on the links. Dragging a link to another step both removes and adds one. */
export type LinkEdit = { kind: "relink"; remove?: Ends; add?: Ends } | { kind: "split"; link: Ends };

interface LinkEditing {
  handlers: ReactFlowProps<StepNodeType, LinkEdgeType>;
  chosenLink: string | undefined;
  toolbar: ReactNode;
  dismiss: () => void;
}

export function useLinkEditing(onEdit: ((edit: LinkEdit) => void) | undefined): LinkEditing {
  const { screenToFlowPosition } = useReactFlow();
  const [chosen, setChosen] = useState<{ link: Link; at: Point } | null>(null);
  const grabbed = useRef<Link>(undefined);

  const { handlers, dismiss } = useMemo((): Pick<LinkEditing, "handlers" | "dismiss"> => {
    const dismiss = (): void => setChosen(null);
    if (!onEdit) return { handlers: {}, dismiss };
    return {
      dismiss,
      handlers: {
        onEdgeClick({ clientX: x, clientY: y }, { data }) {
          setChosen(data?.editable ? { link: data.link, at: screenToFlowPosition({ x, y }) } : null);
        },
        // A drop anywhere on a step counts, not only on its handle, so both kinds of drag are settled at their end.
        onReconnect: dismiss,
        onReconnectStart: (_, { data }) => void (grabbed.current = data?.link),
        onConnectEnd(event, { fromNode }) {
          const remove = grabbed.current;
          grabbed.current = undefined;
          const to = droppedOn(event);
          if (!fromNode || to === undefined) return;
          const from = stepIdOf(fromNode.id);
          dismiss();
          if (to === null) return remove && onEdit({ kind: "relink", remove });
          if (to !== from && to !== remove?.to) onEdit({ kind: "relink", remove, add: { from, to } });
        },
      },
    };
  }, [onEdit, screenToFlowPosition]);

  if (!chosen || !onEdit) return { handlers, dismiss, chosenLink: undefined, toolbar: null };
  const { link, at } = chosen;
  const ask = (edit: LinkEdit) => () => {
    dismiss();
    onEdit(edit);
  };
  const toolbar = (
    <EdgeToolbar isVisible edgeId={nodeIdOf(keyOf(link))} x={at.x + 12} y={at.y} alignX="left" style={{ zIndex: 1 }}>
      <div role="group" aria-label="Change this link" className="nopan card flex bg-raised p-0.5 shadow-lg">
        <Button variant="ghost" icon={Plus} onClick={ask({ kind: "split", link })}>
          Insert a step
        </Button>
        {link.kind === "order" && (
          <Button variant="ghost" icon={Unlink} onClick={ask({ kind: "relink", remove: link })}>
            Remove link
          </Button>
        )}
      </div>
    </EdgeToolbar>
  );
  return { handlers, dismiss, chosenLink: keyOf(link), toolbar };
}

/** The step under the pointer; null for the empty canvas; undefined for anything else, which calls the drag off. */
function droppedOn(event: MouseEvent | TouchEvent): string | null | undefined {
  const point = "changedTouches" in event ? event.changedTouches[0] : event;
  const element = point && document.elementFromPoint(point.clientX, point.clientY);
  const nodeId = element?.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  if (nodeId === undefined) return element?.closest(".react-flow__pane") ? null : undefined;
  return firstInFold(stepIdOf(nodeId)) === undefined ? stepIdOf(nodeId) : undefined;
}
