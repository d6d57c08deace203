import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "./button";
import { ErrorNotice } from "./notice";

interface FormDialogProps {
  title: string;
  description: ReactNode;
  submitLabel: string;
  danger?: boolean;
  wide?: boolean;
  /** Nothing has to be filled in, so it opens on its button and Enter sends it. */
  ready?: boolean;
  /** Another way to end it, shown across from the buttons. */
  alternative?: ReactNode;
  action: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  children?: ReactNode;
}

/** A form that stays open, with what was typed, until its request succeeds. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, description, submitLabel, danger, wide, ready, alternative, action, onSubmit, onClose, children } =
    props;
  const submit = useRef<HTMLButtonElement>(null);
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => opener?.focus()}
          onOpenAutoFocus={(event) => {
            if (!ready) return;
            event.preventDefault();
            submit.current?.focus();
          }}
          className={clsx(
            "fixed inset-x-2 top-[6dvh] z-40 mx-auto rounded-xl border bg-raised shadow-2xl outline-none",
            wide ? "max-w-3xl" : "max-w-xl",
          )}
        >
          <form
            className="flex max-h-[88dvh] flex-col"
            onSubmit={(event) => {
              event.preventDefault();
              if (!action.isPending) onSubmit();
            }}
            onKeyDown={(event) => {
              // The key that opened the dialog may still be down: it must not type into it, or submit it.
              if (event.repeat && !event.currentTarget.dataset.released) event.preventDefault();
              else event.currentTarget.dataset.released = "true";
              if (event.key !== "Enter" || event.repeat || !(event.metaKey || event.ctrlKey)) return;
              event.preventDefault();
              event.currentTarget.requestSubmit();
            }}
          >
            <div className="space-y-1 p-5 pr-12 pb-2">
              <Dialog.Title className="text-base font-semibold">{title}</Dialog.Title>
              <Dialog.Description className="max-h-[25dvh] overflow-y-auto text-muted">
                {description}
              </Dialog.Description>
            </div>
            <div className="relative space-y-4 overflow-y-auto px-5 pt-2 pb-5">{children}</div>
            <div className="space-y-3 border-t px-5 py-3">
              <ErrorNotice error={action.error} />
              <div className="flex flex-wrap justify-end gap-2">
                {alternative && <div className="mr-auto">{alternative}</div>}
                <Button onClick={onClose}>Cancel</Button>
                <Button
                  ref={submit}
                  type="submit"
                  variant={danger ? "danger" : "primary"}
                  shortcut={ready ? "Enter" : "Control+Enter"}
                  busy={action.isPending}
                >
                  {submitLabel}
                </Button>
              </div>
            </div>
          </form>
          <Button variant="ghost" icon={X} aria-label="Close" onClick={onClose} className="absolute top-3 right-3" />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
