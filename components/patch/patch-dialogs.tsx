import { History } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import { listOf } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { Confirmation, NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { Notice } from "../ui/notice";
import { Batched, Section } from "../ui/section";
import { useDraft } from "../ui/use-draft";
import { Text } from "../values/text";
import { isAuthor } from "./approval";
import { patchTitle } from "./patch-body";
import { SideEffects } from "./side-effects";
import { isGrave, ResolvedCall } from "./step-change";

interface PatchDialogProps {
  patch: PatchView;
  onDone: (patch: PatchView) => void;
  onClose: () => void;
}

export function ApprovePatchDialog({ patch: latest, onDone, onClose }: PatchDialogProps): ReactNode {
  // What is confirmed is what the dialog opened on. If the patch changes meanwhile, the server refuses its digest.
  const [patch] = useState(latest);
  const [note, setNote] = useDraft(`${patch.id}/approve`);
  const approve = useAction(
    () => post<PatchView>(`/patches/${patch.id}/approve`, { digest: patch.digest, note: note || null }),
    (answer) => {
      setNote("");
      onDone(answer);
    },
  );
  return (
    <FormDialog
      title="Approve a high-risk patch"
      description={
        <Text>{`${patchTitle(patch)}\nAsked for by ${listOf(patch.authors.map(({ name }) => name))}.`}</Text>
      }
      submitLabel="Approve and apply"
      action={approve}
      onSubmit={() => approve.mutate()}
      onClose={onClose}
    >
      {(latest.status !== "proposed" || latest.digest !== patch.digest) && (
        <Notice role="status" tone="warn" icon={History} title="The patch has changed since you opened this">
          <Text>{latest.problem ?? "Close this, and read it again."}</Text>
        </Notice>
      )}
      <Stakes patch={patch} />
      <Confirmation>I have read the changes, and I approve them</Confirmation>
      <NoteField value={note} onChange={setNote} />
    </FormDialog>
  );
}

/** Why a patch is high risk, what it overturns, and the grave calls that follow from it. */
export function Stakes({ patch }: { patch: PatchView }): ReactNode {
  const calls = patch.diff?.steps.filter(isGrave) ?? [];
  const effects = patch.diff?.side_effects ?? [];
  return (
    <>
      <p>
        <Text>{patch.review_rationale ?? ""}</Text>
      </p>
      {effects.length > 0 && <SideEffects effects={effects} />}
      {calls.length > 0 && (
        <Section title="These calls will follow">
          <ul className="space-y-2">
            <Batched items={calls}>
              {(change) => (
                <li key={change.step_id}>
                  <ResolvedCall change={change} />
                </li>
              )}
            </Batched>
          </ul>
        </Section>
      )}
    </>
  );
}

export function RejectPatchDialog({ patch, label, onDone, onClose }: PatchDialogProps & { label: string }): ReactNode {
  const own = isAuthor(patch, useMe());
  const [note, setNote] = useDraft(`${patch.id}/reject`);
  const reject = useAction(
    () => post<PatchView>(`/patches/${patch.id}/reject`, { note: own ? note || "Withdrawn" : note }),
    (answer) => {
      setNote("");
      onDone(answer);
    },
  );
  return (
    <FormDialog
      danger
      title={label}
      description="The plan stays as it is, and the patch no longer holds the run."
      submitLabel={label}
      action={reject}
      onSubmit={() => reject.mutate()}
      onClose={onClose}
    >
      <NoteField
        label="Reason"
        required={!own}
        hint={own ? undefined : "The author sees this, and it goes on the record."}
        value={note}
        onChange={setNote}
      />
    </FormDialog>
  );
}
