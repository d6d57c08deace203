import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import clsx from "clsx";
import { GitFork } from "lucide-react";
import { memo, type ReactNode } from "react";
import { BORDER, FILL, TEXT } from "../ui/tone";
import { Line } from "../values/text";
import type { GraphStep } from "./graph-step";

export type StepNodeType = Node<
  Pick<GraphStep, "look" | "caption" | "weight" | "note"> & {
    title: string;
    tool: string | undefined;
    chosen: boolean;
  },
  "step"
>;

export const StepNode = memo(function StepNode(props: NodeProps<StepNodeType>): ReactNode {
  const { look, caption, weight, note, title, tool, chosen } = props.data;
  const outOfPlay = weight === "faint" || weight === "struck";
  const tinted = weight === "strong" || (weight === "struck" && look.tone !== "neutral");
  return (
    <div
      className={clsx(
        "flex size-full cursor-pointer flex-col justify-center border px-3",
        tool === undefined ? "rounded-3xl" : "rounded-lg",
        tinted ? [FILL[look.tone], BORDER[look.tone]] : ["border-edge/40", outOfPlay ? "bg-canvas" : "bg-raised"],
        outOfPlay ? "border-dashed" : "shadow-xs",
        chosen && "ring-2 ring-accent",
      )}
    >
      <Handle
        type="target"
        position={props.targetPosition ?? Position.Top}
        isConnectable={false}
        className="invisible"
      />
      <div className="flex items-center gap-1.5">
        <look.icon className={TEXT[look.tone]} />
        <span
          className={clsx("truncate font-medium", outOfPlay && "text-muted", weight === "struck" && "line-through")}
        >
          <Line>{title}</Line>
        </span>
      </div>
      <div className="flex items-center justify-between gap-2 text-[0.6875rem]/4.5 text-muted">
        {note !== undefined ? (
          <span className="truncate">
            <Line>{note}</Line>
          </span>
        ) : tool === undefined ? (
          <span className="flex items-center gap-1">
            <GitFork className="size-3" /> Decision point
          </span>
        ) : (
          <code className="truncate">
            <Line>{tool}</Line>
          </code>
        )}
        <span className={clsx("shrink-0 font-medium", TEXT[look.tone])}>{caption}</span>
      </div>
      <Handle
        type="source"
        position={props.sourcePosition ?? Position.Bottom}
        isConnectable={false}
        className="invisible"
      />
    </div>
  );
}, drawsTheSame);

function drawsTheSame({ data: before }: NodeProps<StepNodeType>, { data: after }: NodeProps<StepNodeType>): boolean {
  return (Object.keys(before) as (keyof typeof before)[]).every((key) => before[key] === after[key]);
}
