import { History, PencilLine } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { Policy } from "@/lib/core/policy";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/form-dialog";
import { ErrorNotice, Notice } from "../../ui/notice";
import { inBrief, type FaultAt } from "../faults";
import { ChangeList } from "./change-list";
import { policyChanges } from "./policy-changes";
import type { PolicyDraft } from "./use-policy-draft";

const AT_ONCE = { isPending: false, error: null };

interface DraftBarProps<Part> {
  draft: PolicyDraft<Part>;
  error: Error | null;
  faultAt: FaultAt;
  /** The button that goes on from the draft. */
  children: ReactNode;
}

export function DraftBar<Part extends Partial<Policy>>(props: DraftBarProps<Part>): ReactNode {
  const { draft, error, faultAt, children } = props;
  const [dialog, setDialog] = useState<"discard" | "theirs" | null>(null);
  const close = (): void => setDialog(null);
  useEffect(() => {
    if (error) document.querySelector<HTMLElement>("article [aria-invalid=true]")?.focus();
  }, [error]);
  if (!draft.isChanged) return null;
  return (
    <div role="group" aria-label="Draft" className="shrink-0 border-t bg-canvas">
      <div className="mx-auto max-w-4xl space-y-2.5 px-4 py-2.5 md:px-8">
        {draft.overtaken ? (
          <Notice role="alert" tone="warn" icon={History} title="Someone changed this after you began your draft." />
        ) : (
          <ErrorNotice error={inBrief(error, faultAt)} />
        )}
        <div className="flex items-center gap-2">
          <p className="mr-auto flex items-center gap-2 font-medium">
            <PencilLine className="text-accent" /> Draft
            <span className="font-normal text-muted max-sm:hidden">Not in force until you save it</span>
          </p>
          <Button variant="ghost" onClick={() => setDialog("discard")}>
            Discard
          </Button>
          {draft.overtaken ? <Button onClick={() => setDialog("theirs")}>See their change</Button> : children}
        </div>
      </div>
      {dialog && (
        <FormDialog
          danger
          title={dialog === "discard" ? "Discard the draft" : "What was changed meanwhile"}
          description={
            dialog === "discard"
              ? "These changes will be lost. The policy in force stays as it is."
              : "Your draft does not hold this change. If you keep the draft, saving it undoes the change."
          }
          submitLabel={dialog === "discard" ? "Discard draft" : "Keep my draft"}
          action={AT_ONCE}
          onSubmit={() => {
            (dialog === "discard" ? draft.discard : draft.insist)();
            close();
          }}
          onClose={close}
        >
          <ChangeList
            changes={
              dialog === "discard"
                ? policyChanges(draft.overtaken ?? draft.saved, draft.value)
                : policyChanges(draft.overtaken ?? draft.saved, draft.saved)
            }
          />
        </FormDialog>
      )}
    </div>
  );
}
