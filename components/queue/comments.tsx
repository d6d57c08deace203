import type { ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { Batched, Section } from "../ui/section";
import { Ago } from "../ui/time";
import { Text } from "../values/text";
import { groupsOf } from "./alike";

export function Comments({ escalations }: { escalations: EscalationView[] }): ReactNode {
  const all = escalations.flatMap(({ comments }) => comments).toSorted((a, b) => a.at.localeCompare(b.at));
  // The note of a bulk assignment is on each of its escalations.
  const comments =
    escalations.length > 1 ? groupsOf(all, ({ by, text }) => [by.id, text]).map(([first]) => first) : all;
  if (comments.length === 0) return null;
  return (
    <Section title="Comments">
      <ul aria-label="Comments" className="space-y-2">
        <Batched items={comments}>
          {({ by, at, text }, index) => (
            <li key={index} className="flex gap-2.5">
              <span
                aria-hidden
                className="mt-0.5 grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
              >
                {[...by.name][0]}
              </span>
              <div className="min-w-0">
                <p className="text-xs text-muted">
                  <span className="font-medium text-ink">{by.name}</span> <Ago at={at} />
                </p>
                <Text>{text}</Text>
              </div>
            </li>
          )}
        </Batched>
      </ul>
    </Section>
  );
}

interface CommentDialogProps {
  escalation: EscalationView;
  ofMany: boolean;
  text: string;
  onChange: (text: string) => void;
  onClose: () => void;
}

export function CommentDialog({ escalation, ofMany, text, onChange, onClose }: CommentDialogProps): ReactNode {
  const request = useAction(
    () => post(`/escalations/${escalation.id}/comments`, { text }),
    () => {
      onChange("");
      onClose();
    },
  );
  return (
    <FormDialog
      title="Add a comment"
      description={`It is for the people who work this queue${ofMany ? ", and is kept on the first of these escalations" : ""}.`}
      submitLabel="Add comment"
      action={request}
      onSubmit={() => request.mutate()}
      onClose={onClose}
    >
      <NoteField required label="Comment" value={text} onChange={onChange} />
    </FormDialog>
  );
}
