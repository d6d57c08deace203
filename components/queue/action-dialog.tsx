import type { ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Precedent } from "@/lib/contract/incidents";
import type { PatchView } from "@/lib/contract/patches";
import type { Action } from "@/lib/core/escalation/escalation";
import { isJsonObject, type Json } from "@/lib/core/json";
import { count } from "@/lib/core/text";
import { Stakes } from "../patch/patch-dialogs";
import { Confirmation, NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { useDraft } from "../ui/use-draft";
import { CallCard } from "../values/call";
import { Text } from "../values/text";
import { slotsOf, type Slot } from "../values/typed-value";
import { useValueForm } from "../values/use-value-form";
import { confirmationFor, labelOf, lookOf } from "./actions";
import { CallList } from "./call-list";

/** An action that is about to be taken, with all that was on screen when it was asked for. */
export interface Intent {
  action: Action;
  lead: EscalationView;
  members?: EscalationView[];
  proposal?: PatchView;
  precedent?: Precedent;
}

export interface Choice {
  action: Action;
  note?: string | null;
  answer?: Json;
  output?: Json;
}

interface ActionDialogProps {
  intent: Intent;
  request: { isPending: boolean; error: Error | null };
  onSubmit: (choice: Choice, onSent: () => void) => void;
  onClose: () => void;
}

export function ActionDialog({ intent, request, onSubmit, onClose }: ActionDialogProps): ReactNode {
  const { action, lead, members, proposal, precedent } = intent;
  const draftKey = `${members ? lead.fingerprint : lead.id}/${action}`;
  const [note, setNote] = useDraft(`${draftKey}/note`);
  const parts = action === "answer" && lead.answer_schema ? answerParts(lead, precedent) : [];
  const slots = parts.length > 0 ? parts : wholeSlot(intent);
  const form = useValueForm(slots, `${draftKey}/${precedent?.escalation_id ?? "value"}`);
  const confirmation = confirmationOf(intent);
  const label = labelOf(action, lead, members?.length);
  const { meaning } = lookOf(action, lead);
  const danger = action === "reject" || action === "abort";

  function submit(): void {
    const values = form.read();
    if (values === null) return;
    const answer = parts.length > 0 ? values : values.Answer;
    onSubmit({ action, note: note || null, answer, output: values.Output }, () => {
      setNote("");
      form.reset();
    });
  }

  return (
    <FormDialog
      title={label}
      description={
        <Text>{action === "answer" && !members ? (lead.question ?? meaning) : `${reachOf(intent)}${meaning}`}</Text>
      }
      submitLabel={label}
      danger={danger}
      wide={!!members && confirmation !== null}
      ready={!danger && confirmation === null && (slots.length === 0 || precedent !== undefined)}
      action={request}
      onSubmit={submit}
      onClose={onClose}
    >
      {confirmation &&
        (members ? (
          <CallList
            calls={members.flatMap(({ call, report }) => (call ? [{ call, goal: report.original_goal }] : []))}
          />
        ) : action === "approve" && proposal ? (
          <Stakes patch={proposal} />
        ) : (
          lead.call && <CallCard call={lead.call} />
        ))}
      {confirmation && <Confirmation>{confirmation}</Confirmation>}
      {form.fields}
      <NoteField
        hint={
          action === "reject" && !lead.allowed_actions.includes("answer")
            ? "The agent is told this, and it goes on the record."
            : undefined
        }
        value={note}
        onChange={setNote}
      />
    </FormDialog>
  );
}

function reachOf({ members }: Intent): string {
  if (!members) return "";
  const runs = new Set(members.map(({ run_id }) => run_id)).size;
  return `This decides ${count(members.length, "escalation")} in ${count(runs, "run")}, each recorded by itself.\nFor each: `;
}

function confirmationOf({ action, lead, members }: Intent): string | null {
  if (members && action === "approve") return "I have read the arguments of every call, and I approve them all";
  return (members ?? [lead]).map((each) => confirmationFor(action, each)).find(Boolean) ?? null;
}

function answerParts({ answer_schema }: EscalationView, precedent: Precedent | undefined): Slot[] {
  return slotsOf(answer_schema ?? undefined, isJsonObject(precedent?.answer) ? precedent.answer : {});
}

function wholeSlot({ action, lead, precedent }: Intent): Slot[] {
  if (action === "answer") {
    const schema = lead.answer_schema ?? { type: "string" };
    return [{ name: "Answer", schema, required: true, initial: precedent?.answer }];
  }
  return action === "provide_output"
    ? [{ name: "Output", schema: {}, required: true, initial: precedent?.output }]
    : [];
}
