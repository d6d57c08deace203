import { useState, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import type { PatchView } from "@/lib/contract/patches";
import type { Action } from "@/lib/core/escalation/escalation";
import type { Json } from "@/lib/core/json";
import { Stakes } from "../patch/patch-dialogs";
import { Confirmation, NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { CallCard } from "../values/call";
import { Text } from "../values/text";
import { slotsOf, type Slot } from "../values/typed-value";
import { useValueForm } from "../values/use-value-form";
import { confirmationFor, lookOf } from "./actions";

interface ActionDialogProps {
  action: Action;
  escalation: EscalationView;
  proposal: PatchView | undefined;
  request: { isPending: boolean; error: Error | null };
  onSubmit: (body: { action: Action; digest: string; note: string | null; answer?: Json; output?: Json }) => void;
  onClose: () => void;
}

export function ActionDialog({
  action,
  escalation: latest,
  proposal,
  request,
  onSubmit,
  onClose,
}: ActionDialogProps): ReactNode {
  // What is confirmed is what the dialog opened on.
  const [escalation] = useState(latest);
  const [note, setNote] = useState("");
  const members = action === "answer" ? slotsOf(escalation.answer_schema ?? undefined, {}) : [];
  const form = useValueForm(members.length > 0 ? members : wholeSlot(action, escalation));
  const confirmation = confirmationFor(action, escalation);
  const { label, meaning } = lookOf(action, escalation);

  function submit(): void {
    const values = form.read();
    if (values === null) return;
    const answer = members.length > 0 ? values : values.Answer;
    onSubmit({ action, digest: escalation.digest, note: note || null, answer, output: values.Output });
  }

  return (
    <FormDialog
      title={label}
      description={<Text>{action === "answer" ? (escalation.question ?? meaning) : meaning}</Text>}
      submitLabel={label}
      danger={action === "reject" || action === "abort"}
      action={request}
      onSubmit={submit}
      onClose={onClose}
    >
      {confirmation &&
        (action === "approve" && proposal ? (
          <Stakes patch={proposal} />
        ) : (
          escalation.call && <CallCard call={escalation.call} />
        ))}
      {confirmation && <Confirmation>{confirmation}</Confirmation>}
      {form.fields}
      <NoteField
        hint={
          action === "reject" && !escalation.allowed_actions.includes("answer")
            ? "The agent is told this, and it goes on the record."
            : undefined
        }
        value={note}
        onChange={setNote}
      />
    </FormDialog>
  );
}

function wholeSlot(action: Action, { answer_schema }: EscalationView): Slot[] {
  if (action === "answer")
    return [{ name: "Answer", schema: answer_schema ?? { type: "string" }, required: true, initial: undefined }];
  return action === "provide_output" ? [{ name: "Output", schema: {}, required: true, initial: undefined }] : [];
}
