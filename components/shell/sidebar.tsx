import { Keyboard, OctagonPause, Search, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { Button, Key } from "../ui/button";
import { AccountMenu } from "./account-menu";
import { commandKey } from "./key-caps";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { SavedViews } from "./saved-views";

/** What the shell can open over any page. */
export type Tool = "palette" | "sheet" | "stop";

interface BarProps {
  onOpen: (tool: Tool) => void;
}

export function TopBar({ onOpen }: BarProps): ReactNode {
  const { actor } = useMe();
  return (
    <header className="flex h-12 items-center pr-2 pl-4 md:h-14 md:pt-2">
      <a href="#main" className="card fixed -top-20 left-2 z-50 p-2 focus:top-2">
        Skip to the content
      </a>
      <Logo />
      <div className="ml-auto flex md:hidden">
        <Button variant="ghost" icon={Search} aria-label="Search and commands" onClick={() => onOpen("palette")} />
        {mayDecide(actor) && (
          <Button variant="ghost" icon={OctagonPause} aria-label="Stop switch" onClick={() => onOpen("stop")} />
        )}
      </div>
      <div className="flex md:ml-auto">
        <AccountMenu />
      </div>
    </header>
  );
}

/** On a phone only its navigation shows, under the page. */
export function Sidebar({ onOpen }: BarProps): ReactNode {
  const { actor } = useMe();
  return (
    <aside aria-label="Sidebar" className="relative row-start-3 flex flex-col md:row-start-2 md:overflow-y-auto">
      <button
        type="button"
        aria-label="Search and commands"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => onOpen("palette")}
        className="mx-2 mt-1 mb-3 flex h-8 shrink-0 items-center gap-2.5 rounded-md border bg-surface px-2 text-muted shadow-xs hover:text-ink max-md:hidden"
      >
        <Search /> <span className="mr-auto">Search</span>
        <span className="flex gap-0.5">
          <Key name={commandKey()} />
          <Key name="k" />
        </span>
      </button>
      <Navigation />
      <SavedViews />
      <div className="mt-auto space-y-0.5 px-2 pt-4 pb-3 max-md:hidden">
        {mayDecide(actor) && <Opener icon={OctagonPause} label="Stop switch" shortcut="!" run={() => onOpen("stop")} />}
        <Opener icon={Keyboard} label="Shortcuts" shortcut="?" run={() => onOpen("sheet")} />
        <p className="mx-2 mt-2 border-t pt-2.5 text-xs text-muted">
          <span className="block truncate font-medium text-ink">{actor.name}</span>
          <span className="capitalize">{actor.role}</span>
        </p>
      </div>
    </aside>
  );
}

interface OpenerProps {
  icon: LucideIcon;
  label: string;
  shortcut: string;
  run: () => void;
}

function Opener({ icon: Icon, label, shortcut, run }: OpenerProps): ReactNode {
  return (
    <button
      type="button"
      aria-keyshortcuts={shortcut}
      onClick={run}
      className="flex h-8 w-full items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-subtle hover:text-ink"
    >
      <Icon /> <span className="mr-auto">{label}</span>
      <Key name={shortcut} />
    </button>
  );
}
