import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import { preference } from "./preferences";

const TAKES_KEYS = "input:not([type=checkbox]), textarea, select, [role=menu]";

/** What a key does, named so that it can be listed, and run without the key. */
export interface Command {
  label: string;
  group: string;
  run: () => void;
  /** It runs again while the key is held. */
  repeats?: boolean;
}

export interface Shortcut extends Omit<Command, "repeats"> {
  /** As `KeyboardEvent.key`, so a capital stands for Shift and the letter. */
  key: string;
}

/** A bare function is a key that is not listed. */
type Binding = Command | ((event: KeyboardEvent) => void) | false | null | undefined;

const NONE: Shortcut[] = [];
const watchers = new Set<() => void>();
let active = NONE;

function publish(shortcuts: Shortcut[]): void {
  active = shortcuts;
  for (const notify of watchers) notify();
}

function watch(notify: () => void): () => void {
  watchers.add(notify);
  return () => watchers.delete(notify);
}

/** The labelled shortcuts of all that is on screen. They stay listed under a dialog, and when keys are turned off. */
export function useShortcuts(): Shortcut[] {
  return useSyncExternalStore(
    watch,
    () => active,
    () => NONE,
  );
}

/**
 * Single-key shortcuts. None fires in a field, under a dialog, or when they are turned off (WCAG 2.1.4). An earlier
 * listener keeps a key for itself with `preventDefault`.
 */
export function useKeys(bindings: Record<string, Binding>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const binding = bindings[event.key];
    if (isStray(event) || !binding || event.defaultPrevented) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if ((event.target as Element).closest(TAKES_KEYS) || document.querySelector("[role=dialog]")) return;
    if (preference("shortcuts") === "off") return;
    event.preventDefault();
    if (typeof binding === "function") binding(event);
    else if (binding.repeats || !event.repeat) binding.run();
  });
  useEffect(() => {
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  }, []);

  const run = useEffectEvent((key: string) => {
    const binding = bindings[key];
    if (isCommand(binding)) binding.run();
  });
  // As text, so that the list changes when a label does, and not with every render.
  const listed = JSON.stringify(
    Object.entries(bindings).flatMap(([key, binding]) =>
      isCommand(binding) ? [{ key, label: binding.label, group: binding.group }] : [],
    ),
  );
  useEffect(() => {
    const own = (JSON.parse(listed) as Omit<Shortcut, "run">[]).map((each) => ({ ...each, run: () => run(each.key) }));
    if (own.length === 0) return;
    publish([...active, ...own]);
    return () => publish(active.filter((shortcut) => !own.includes(shortcut)));
  }, [listed]);
}

const PAUSE_MS = 1000;
let typing: { field: Element; at: number } | undefined;

/** Whether the key is the rest of a sentence, whose box a live update has just taken away. */
function isStray({ key, target, timeStamp: at }: KeyboardEvent): boolean {
  const field = (target as Element).closest("textarea");
  if (field) typing = ["Enter", "Escape", "Tab"].includes(key) ? undefined : { field, at };
  else if (typing && !typing.field.isConnected && at - typing.at < PAUSE_MS) typing.at = at;
  else typing = undefined;
  return !field && typing !== undefined;
}

function isCommand(binding: Binding): binding is Command {
  return !!binding && typeof binding === "object";
}
