"use client";

import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { mayDecide } from "@/lib/core/actor";
import type { Stop } from "@/lib/core/policy/stop";
import { MeContext, useMe } from "../api/me";
import { useLiveUpdates } from "../api/use-live-updates";
import { Loading } from "../ui/loading";
import { Toaster } from "../ui/toast";
import { useKeys } from "../ui/use-keys";
import { ConnectionBanner } from "./connection-banner";
import { DemoBar } from "./demo-bar";
import { GoTo } from "./go-to";
import { Palette } from "./palette";
import { ShortcutSheet } from "./shortcut-sheet";
import { Sidebar, TopBar, type Tool } from "./sidebar";
import { StopBanner } from "./stop-banner";
import { LiftDialog, StopDialog } from "./stop-dialogs";
import { ANYWHERE } from "./use-listed-shortcuts";
import { useSession } from "./use-session";

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const me = useSession();
  // The stream opens before the page asks for its data, which it would otherwise have to ask for again.
  const connected = useLiveUpdates();
  if (!me) return null;
  if (!me.data) return <main className="flex h-dvh">{me.error && <Loading query={me} />}</main>;
  return (
    <MeContext value={me.data}>
      <Frame connected={connected}>{children}</Frame>
    </MeContext>
  );
}

function Frame({ connected, children }: { connected: boolean; children: ReactNode }): ReactNode {
  const [tool, setTool] = useState<Tool | null>(null);
  const [lifting, setLifting] = useState<Stop | null>(null);
  const close = (): void => setTool(null);
  useToolKeys(tool, setTool);
  return (
    <div className="grid h-dvh grid-cols-[minmax(0,1fr)] grid-rows-[auto_minmax(0,1fr)_auto] md:grid-cols-[12.5rem_minmax(0,1fr)] md:grid-rows-[auto_minmax(0,1fr)]">
      <TopBar onOpen={setTool} />
      <Sidebar onOpen={setTool} />
      <main
        id="main"
        tabIndex={-1}
        className="relative row-start-2 flex flex-col overflow-hidden border-y bg-surface outline-none md:col-start-2 md:row-span-2 md:row-start-1 md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-xs"
      >
        <DemoBar />
        <StopBanner onLift={setLifting} />
        <ConnectionBanner connected={connected} />
        {children}
      </main>
      {tool === "palette" && <Palette onLift={setLifting} onClose={close} />}
      {tool === "sheet" && <ShortcutSheet onClose={close} />}
      {tool === "stop" && <StopDialog onClose={close} />}
      {lifting && <LiftDialog stop={lifting} onClose={() => setLifting(null)} />}
      <GoTo />
      <Toaster />
    </div>
  );
}

function useToolKeys(open: Tool | null, setTool: (tool: Tool | null) => void): void {
  const group = ANYWHERE;
  useKeys({
    "!": mayDecide(useMe().actor) && { label: "Stop every run, or one tool", group, run: () => setTool("stop") },
    "?": { label: "Keyboard shortcuts", group, run: () => setTool("sheet") },
  });

  // With its modifier, this one also works in a box, and when single keys are turned off.
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
    if (!(ctrlKey || metaKey) || altKey || shiftKey || key.toLowerCase() !== "k") return;
    event.preventDefault();
    if (repeat) return;
    if (open === "palette") setTool(null);
    else if (open === "sheet" || !document.querySelector("[role=dialog]")) setTool("palette");
  });
  useEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);
}
