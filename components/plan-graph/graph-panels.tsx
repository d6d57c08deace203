import { Panel, useReactFlow } from "@xyflow/react";
import clsx from "clsx";
import { Crosshair, Maximize, Minus, Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Button } from "../ui/button";
import { useKeys } from "../ui/use-keys";
import { LINK_LOOK } from "./link-edge";
import type { Link } from "./links";
import type { Framing } from "./use-framing";

interface ViewControlsProps {
  framing: Framing;
  upright: boolean;
  /** A graph inside another page leaves the keys to that page. */
  keyed: boolean;
}

export function ViewControls({ framing, upright, keyed }: ViewControlsProps): ReactNode {
  const flow = useReactFlow();
  const controls = [
    { key: "+", label: "Zoom in", icon: Plus, move: () => flow.zoomIn() },
    { key: "-", label: "Zoom out", icon: Minus, move: () => flow.zoomOut() },
    { key: "0", label: "Fit the plan", icon: Maximize, move: () => flow.fitView({ maxZoom: 1 }) },
    { key: "z", label: "Back to the step", icon: Crosshair, move: framing.refocus },
  ].map(({ move, ...control }) => ({
    ...control,
    group: "Graph",
    run(): void {
      framing.onMovedByHand();
      void move();
    },
  }));
  useKeys(keyed ? Object.fromEntries(controls.map((control) => [control.key, control])) : {});
  return (
    <Panel position="top-right" className={clsx("card m-2 flex shadow-xs *:size-7!", upright && "flex-col")}>
      {controls.map(({ key, label, icon, run }) => (
        <Button key={key} variant="ghost" icon={icon} aria-label={label} title={label} onClick={run} />
      ))}
    </Panel>
  );
}

export function Legend({ links, partial }: { links: Link[]; partial: boolean }): ReactNode {
  const kinds = useMemo(() => [...new Set(links.map((link) => link.kind))].sort(), [links]);
  return (
    <Panel
      position="bottom-left"
      className="m-0 mr-16 flex flex-wrap gap-x-3 rounded-tr-md bg-canvas px-2.5 py-1 text-[0.6875rem] text-muted empty:hidden"
    >
      {kinds.map((kind) => (
        <span key={kind} className="flex items-center gap-1.5">
          <svg width="20" height="4" aria-hidden>
            <path d="M0 2h20" style={LINK_LOOK[kind].style} />
          </svg>
          {LINK_LOOK[kind].label}
        </span>
      ))}
      {partial && <span>Long or crowded links show for the selected step</span>}
    </Panel>
  );
}
