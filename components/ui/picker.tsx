import clsx from "clsx";
import { Check, LoaderCircle, X, type LucideIcon } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { CutLine } from "../values/text";
import { Button } from "./button";
import { ErrorNotice } from "./notice";

export interface Option {
  group: string;
  label: string;
  icon?: LucideIcon;
  hint?: ReactNode;
  checked?: boolean;
  choose: () => void;
}

interface PickerProps {
  title: string;
  placeholder: string;
  options: Option[];
  /** Options made of what is typed. They follow those that match it. */
  fromText?: (text: string) => Option[];
  /** The request that a choice starts. The picker stays open until its owner closes it. */
  action?: { isPending: boolean; error: Error | null };
  onClose: () => void;
  /** More fields, under the options. */
  children?: ReactNode;
}

/** One choice from a list: type to narrow it, the arrows to move, Enter to choose. */
export function Picker({ title, placeholder, options, fromText, action, onClose, children }: PickerProps): ReactNode {
  const id = useId();
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const [text, setText] = useState("");
  const [wanted, setWanted] = useState(0);
  const released = useRef(false);

  const words = text.toLowerCase().split(/\s+/);
  const matching = options.filter(({ group, label }) =>
    words.every((word) => `${group} ${label}`.toLowerCase().includes(word)),
  );
  const all = [...matching, ...(text.trim() && fromText ? fromText(text.trim()) : [])];
  const groups = [...new Set(all.map(({ group }) => group))];
  const shown = groups.flatMap((group) => all.filter((option) => option.group === group));
  const at = Math.min(wanted, shown.length - 1);
  useEffect(() => {
    document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: "nearest" });
  }, [id, at]);

  function choose(option: Option | undefined): void {
    if (!action?.isPending) option?.choose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    // The key that opened the picker may still be down.
    if (event.repeat && !released.current) return event.preventDefault();
    released.current = true;
    if (!(event.target instanceof HTMLInputElement) || event.nativeEvent.isComposing) return;
    if (event.key === "Enter") choose(shown[at]);
    else if (event.key === "ArrowDown") setWanted((at + 1) % Math.max(1, shown.length));
    else if (event.key === "ArrowUp") setWanted(at > 0 ? at - 1 : Math.max(0, shown.length - 1));
    else return;
    event.preventDefault();
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          onKeyDown={onKeyDown}
          onCloseAutoFocus={() => opener?.focus()}
          className="fixed inset-x-2 top-[6dvh] z-40 mx-auto flex max-h-[min(32rem,80dvh)] max-w-lg flex-col rounded-xl border bg-raised shadow-2xl outline-none md:top-[14dvh]"
        >
          <Dialog.Title className="flex items-center gap-2 px-4 pt-3 text-xs font-medium text-muted">
            {title} {action?.isPending && <LoaderCircle className="size-3 animate-spin" />}
          </Dialog.Title>
          <input
            role="combobox"
            aria-expanded={shown.length > 0}
            aria-label={title}
            aria-controls={id}
            aria-activedescendant={at < 0 ? undefined : `${id}-${at}`}
            autoComplete="off"
            placeholder={placeholder}
            value={text}
            onChange={(event) => {
              setText(event.target.value);
              setWanted(0);
            }}
            className="h-11 shrink-0 border-b px-4 text-base text-ellipsis outline-none max-md:text-[1rem]"
          />
          <div id={id} role="listbox" aria-label={title} hidden={shown.length === 0} className="overflow-y-auto p-1.5">
            {groups.map((group) => (
              <div key={group} role="group" aria-label={group}>
                <p aria-hidden className="px-2.5 pt-2 pb-1 text-xs text-muted">
                  {group}
                </p>
                {shown.map(
                  (option, index) =>
                    option.group === group && (
                      <div
                        key={index}
                        id={`${id}-${index}`}
                        role="option"
                        aria-selected={index === at}
                        onPointerMove={() => setWanted(index)}
                        onClick={() => choose(option)}
                        className={clsx(
                          "flex h-8 cursor-pointer scroll-my-9 items-center gap-2 rounded-md px-2.5 pointer-coarse:h-10",
                          index === at && "bg-accent-soft shadow-[inset_2px_0_var(--color-accent)]",
                        )}
                      >
                        {option.icon && <option.icon className="text-muted" />}
                        <CutLine className="mr-auto">{option.label}</CutLine>
                        <span className="max-w-1/2 shrink-0 truncate text-xs text-muted">{option.hint}</span>
                        {option.checked && <Check role="img" aria-label="In use" className="text-accent" />}
                      </div>
                    ),
                )}
              </div>
            ))}
          </div>
          {shown.length === 0 && <p className="p-4 text-muted">Nothing matches.</p>}
          <div className="space-y-2 border-t p-3 empty:hidden">
            <ErrorNotice error={action?.error ?? null} />
            {children}
          </div>
          <Button
            variant="ghost"
            icon={X}
            aria-label="Close"
            onClick={onClose}
            className="absolute top-1.5 right-1.5"
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
