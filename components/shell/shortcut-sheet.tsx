import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState, type ReactNode } from "react";
import { useMe } from "../api/me";
import { Button } from "../ui/button";
import { preference, setPreference } from "../ui/preferences";
import { commandKey, KeyCaps } from "./key-caps";
import { pagesFor } from "./pages";
import { ANYWHERE, useListedShortcuts } from "./use-listed-shortcuts";

interface Row {
  group: string;
  label: string;
  keys: string[];
  /** The keys are pressed one after the other. */
  inTurn?: boolean;
}

/** The keys that work on this page now, and then those that always do. */
export function ShortcutSheet({ onClose }: { onClose: () => void }): ReactNode {
  const { actor } = useMe();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const [enabled, setEnabled] = useState(() => preference("shortcuts") === "on");
  const active = useListedShortcuts().map(({ group, label, key }): Row => ({ group, label, keys: [key] }));
  const rows: Row[] = [
    ...active.filter(({ group }) => group !== ANYWHERE),
    ...pagesFor(actor).map(({ label, key }) => ({ group: "Go to", label, keys: ["g", key], inTurn: true })),
    { group: ANYWHERE, label: "Search and commands", keys: [commandKey(), "k"] },
    ...active.filter(({ group }) => group === ANYWHERE),
    { group: ANYWHERE, label: "Send a dialog", keys: [commandKey(), "Enter"] },
    { group: ANYWHERE, label: "Close a dialog, or leave a box", keys: ["Escape"] },
  ];
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content
          onCloseAutoFocus={() => opener?.focus()}
          onKeyDown={({ key, repeat }) => key === "?" && !repeat && setTimeout(onClose)}
          className="fixed inset-x-2 top-[6dvh] z-40 mx-auto flex max-h-[88dvh] max-w-4xl flex-col rounded-xl border bg-raised shadow-2xl outline-none"
        >
          <div className="border-b px-5 py-3.5 pr-12">
            <Dialog.Title className="text-base font-semibold">Keyboard shortcuts</Dialog.Title>
            <Dialog.Description className="text-muted">
              Those that work here and now. None fires while you type in a box.
            </Dialog.Description>
          </div>
          <div role="group" aria-label="Shortcuts" tabIndex={0} className="overflow-y-auto px-5 pt-4 outline-none">
            <div className="gap-x-10 sm:columns-2 lg:columns-3">
              {[...new Set(rows.map(({ group }) => group))].map((name) => (
                <Group key={name} name={name} rows={rows.filter(({ group }) => group === name)} />
              ))}
            </div>
          </div>
          <label className="flex cursor-pointer items-center gap-2 border-t px-5 py-3">
            <input
              type="checkbox"
              className="size-4"
              checked={enabled}
              onChange={({ target: { checked } }) => {
                setPreference("shortcuts", checked ? "on" : "off");
                setEnabled(checked);
              }}
            />
            Use single-key shortcuts
          </label>
          <Button variant="ghost" icon={X} aria-label="Close" onClick={onClose} className="absolute top-3 right-3" />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Group({ name, rows }: { name: string; rows: Row[] }): ReactNode {
  return (
    <section className="break-inside-avoid pb-5">
      <h3 className="pb-1 text-xs font-medium text-muted">{name}</h3>
      <ul aria-label={name}>
        {rows.map(({ label, keys, inTurn }, index) => (
          <li key={index} className="flex min-h-7 items-center justify-between gap-3">
            <span className="min-w-0">{label}</span>
            <KeyCaps keys={keys} inTurn={inTurn} />
          </li>
        ))}
      </ul>
    </section>
  );
}
