import { Clock, Hand, MessageSquare, UserRoundPlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { mayReview } from "@/lib/core/actor";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { useDraft } from "../ui/use-draft";
import { useKeys } from "../ui/use-keys";
import { CommentDialog } from "./comments";
import { AssignPicker, SnoozePicker, type Handover } from "./team-pickers";

interface TeamActionsProps<Answer> {
  lead: EscalationView;
  /** With these, each action but a comment is made in bulk. */
  members?: EscalationView[];
  /** False once it is resolved, when only comments are left. */
  open: boolean;
  send: (handover: Handover, members: EscalationView[]) => Promise<Answer>;
  onDone: (answer: Answer, handover: Handover) => void;
}

/** Claim, assign, snooze and comment. */
export function TeamActions<Answer>({ lead, members, open, send, onDone }: TeamActionsProps<Answer>): ReactNode {
  const { actor } = useMe();
  const [dialog, setDialog] = useState<"assign" | "snooze" | "comment" | null>(null);
  const [comment, setComment] = useDraft(`${members ? lead.fingerprint : lead.id}/comment`);
  const all = members ?? [lead];
  const request = useAction(
    (handover: Handover) => send(handover, all),
    (answer, handover) => {
      setDialog(null);
      handover.onSent?.();
      onDone(answer, handover);
    },
  );

  const idle = all.length === 0;
  const held = !idle && all.every(({ claimed_by }) => claimed_by);
  const theirs = held && all.every(({ claimed_by }) => claimed_by?.id !== actor.id);
  const mayHandle = open && (!theirs || mayReview(actor));
  const claimLabel = held ? "Release" : "Claim";
  function claim(): void {
    if (!idle && !request.isPending)
      request.mutate(held ? { verb: "release", done: "Released" } : { verb: "claim", done: "Claimed" });
  }
  function show(name: typeof dialog): void {
    if (idle && (name === "assign" || name === "snooze")) return;
    request.reset();
    setDialog(name);
  }
  const group = "Share the work";
  useKeys({
    c: open && !theirs && { label: claimLabel, group, run: claim },
    t: mayHandle && { label: "Assign", group, run: () => show("assign") },
    h: mayHandle && { label: "Snooze", group, run: () => show("snooze") },
    n: { label: "Comment", group, run: () => show("comment") },
  });

  const picker = {
    lead,
    what: members ? count(members.length, "escalation") : "this",
    request,
    onClose: () => show(null),
  };
  return (
    <>
      <div
        role="group"
        aria-label={group}
        className="flex flex-wrap items-center gap-0.5 @max-3xl:col-span-2 @max-3xl:pt-1 @3xl:col-start-2 @3xl:row-start-1"
      >
        {mayHandle && (
          <>
            <Button
              icon={Hand}
              shortcut={theirs ? undefined : "c"}
              className="mr-1"
              aria-disabled={idle}
              busy={request.isPending && dialog === null}
              onClick={claim}
            >
              {claimLabel}
            </Button>
            <Button
              variant="ghost"
              icon={UserRoundPlus}
              shortcut="t"
              aria-disabled={idle}
              onClick={() => show("assign")}
            >
              Assign
            </Button>
            <Button variant="ghost" icon={Clock} shortcut="h" aria-disabled={idle} onClick={() => show("snooze")}>
              Snooze
            </Button>
          </>
        )}
        <Button variant="ghost" icon={MessageSquare} shortcut="n" onClick={() => show("comment")}>
          <span className={mayHandle ? "max-sm:sr-only" : undefined}>Comment</span>
          {comment && <span className="text-xs text-warn">Draft</span>}
        </Button>
      </div>
      <div className="col-span-2 empty:hidden">{dialog === null && <ErrorNotice error={request.error} />}</div>
      {dialog === "assign" && <AssignPicker {...picker} />}
      {dialog === "snooze" && <SnoozePicker {...picker} />}
      {dialog === "comment" && (
        <CommentDialog
          escalation={lead}
          ofMany={!!members}
          text={comment}
          onChange={setComment}
          onClose={() => show(null)}
        />
      )}
    </>
  );
}
