import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useState, type ReactNode } from "react";
import { Button } from "./button";
import { ErrorNotice } from "./notice";

interface FormDialogProps {
  title: string;
  description: ReactNode;
  submitLabel: string;
  danger?: boolean;
  action: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  onClose: () => void;
  children?: ReactNode;
}

/** A form that stays open, with what was typed, until its request succeeds. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, description, submitLabel, danger, action, onSubmit, onClose, children } = props;
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Dialog.Content
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => opener?.focus()}
          className="fixed inset-x-2 top-[6dvh] z-40 mx-auto max-w-xl rounded-xl border bg-raised shadow-2xl outline-none"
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
              if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) event.currentTarget.requestSubmit();
            }}
          >
            <div className="space-y-1 p-5 pr-12 pb-2">
              <Dialog.Title className="text-base font-semibold">{title}</Dialog.Title>
              <Dialog.Description className="text-muted">{description}</Dialog.Description>
            </div>
            <div className="relative space-y-4 overflow-y-auto px-5 pt-2 pb-5">{children}</div>
            <div className="space-y-3 border-t px-5 py-3">
              <ErrorNotice error={action.error} />
              <div className="flex justify-end gap-2">
                <Button onClick={onClose}>Cancel</Button>
                <Button type="submit" variant={danger ? "danger" : "primary"} busy={action.isPending}>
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
