import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import clsx from "clsx";
import { GitFork, ChevronsUpDown } from "lucide-react";
import { memo, type ReactNode } from "react";
import { BORDER, FILL, TEXT } from "../ui/tone";
import { CutLine } from "../values/text";
import type { GraphStep } from "./graph-step";

export type StepNodeType = Node<
  Pick<GraphStep, "look" | "caption" | "weight" | "note"> & {
    title: string;
    tool: string | undefined;
    chosen: boolean;
    /** The search finds it, or a step inside it. */
    found: boolean;
    fold: boolean;
  },
  "step"
>;

// A handle has no size, so that a link ends in the same place whether or not its node has been measured.
const PORT = "size-0 min-h-0 min-w-0";

export const StepNode = memo(function StepNode(props: NodeProps<StepNodeType>): ReactNode {
  const { look, caption, weight, note, title, tool, chosen, found, fold } = props.data;
  const outOfPlay = weight === "faint" || weight === "struck";
  const tinted = weight === "strong" || (weight === "struck" && look.tone !== "neutral");
  const linkable = props.isConnectable && !fold;
  return (
    <div className="group size-full">
      {fold && <div className="absolute inset-x-2 -bottom-1.5 -z-1 h-4 rounded-lg border border-edge/40 bg-subtle" />}
      <div
        className={clsx(
          "flex size-full cursor-pointer flex-col justify-center border px-3",
          tool === undefined && !fold ? "rounded-3xl" : "rounded-lg",
          tinted ? [FILL[look.tone], BORDER[look.tone]] : ["border-edge/40", outOfPlay ? "bg-canvas" : "bg-raised"],
          outOfPlay ? "border-dashed" : "shadow-xs",
          chosen ? "ring-2 ring-accent" : "hover:border-edge",
        )}
      >
        <div className="flex items-center gap-1.5">
          <look.icon className={TEXT[look.tone]} />
          <span
            className={clsx(
              "min-w-0 font-medium",
              found ? "-mx-0.5 rounded-sm bg-warn px-0.5 text-surface" : outOfPlay && "text-muted",
              weight === "struck" && "line-through",
            )}
          >
            <CutLine>{title}</CutLine>
          </span>
          {fold && <ChevronsUpDown className="ml-auto size-3.5 text-muted" />}
        </div>
        <div className="flex items-center justify-between gap-2 text-[0.6875rem]/4.5 text-muted">
          {note !== undefined ? (
            <CutLine>{note}</CutLine>
          ) : tool === undefined ? (
            <span className="flex items-center gap-1">
              <GitFork className="size-3" /> Decision point
            </span>
          ) : (
            <code className="min-w-0">
              <CutLine>{tool}</CutLine>
            </code>
          )}
          <span className={clsx("shrink-0 font-medium", TEXT[look.tone])}>{caption}</span>
        </div>
      </div>
      <Handle type="target" position={props.targetPosition ?? Position.Top} isConnectable={false} className={PORT} />
      <Handle
        type="source"
        position={props.sourcePosition ?? Position.Bottom}
        isConnectable={linkable}
        className={PORT}
      >
        {linkable && (
          <span
            title="Drag to a step that should wait for this one"
            className={clsx(
              "absolute grid size-6 -translate-1/2 place-items-center",
              !chosen && "opacity-0 group-hover:opacity-100 pointer-coarse:hidden",
            )}
          >
            <span className="size-2.5 rounded-full border-2 border-accent bg-raised" />
          </span>
        )}
      </Handle>
    </div>
  );
});
