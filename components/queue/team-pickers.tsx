import { BellRing, Clock, Inbox, UserRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Colleague, QueueView } from "@/lib/contract/team";
import { useMe } from "../api/me";
import { useLive } from "../api/queries";
import { NoteField } from "../ui/decision-fields";
import { Picker, type Option } from "../ui/picker";
import { useDraft } from "../ui/use-draft";
import { SNOOZE_TIMES, snoozeTimesIn, type SnoozeTime } from "./snooze-times";

const WHEN = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });

/** A change to who has an item, or to where and when it waits. */
export interface Handover {
  verb: "claim" | "release" | "assign" | "snooze";
  body?: object;
  /** Says that it is done. */
  done: string;
  /** It is off this person's hands, so the next item opens. */
  leaves?: boolean;
  onSent?: () => void;
}

interface TeamPickerProps {
  lead: EscalationView;
  /** "this", or how many. */
  what: string;
  request: { isPending: boolean; error: Error | null; mutate: (handover: Handover) => void };
  onClose: () => void;
}

export function AssignPicker({ lead, what, request, onClose }: TeamPickerProps): ReactNode {
  const { actor } = useMe();
  const people = useLive<Page<Colleague>>("/people", { limit: 1000 });
  const queues = useLive<Page<QueueView>>("/queues", { limit: 1000 });
  const [note, setNote] = useDraft(`${lead.fingerprint}/assign`);
  function assign(to: object, done: string, leaves: boolean): void {
    request.mutate({ verb: "assign", body: { ...to, note: note || null }, done, leaves, onSent: () => setNote("") });
  }
  const options: Option[] = [
    ...(people.data?.data ?? [])
      .filter(({ role }) => role !== "auditor")
      .map(({ id, name, role }) => ({
        group: "People",
        label: name,
        icon: UserRound,
        hint: id === actor.id ? "you" : role,
        checked: id === lead.claimed_by?.id,
        choose: () => assign({ user_id: id }, `Assigned to ${name}`, id !== actor.id),
      })),
    ...(queues.data?.data ?? []).map(({ name, description }) => ({
      group: "Queues",
      label: name,
      icon: Inbox,
      hint: description,
      checked: name === lead.queue,
      choose: () => assign({ queue: name }, `Moved to ${name}`, name !== lead.queue),
    })),
  ];
  return (
    <Picker
      title={`Assign ${what}`}
      placeholder="To a person or a queue…"
      options={options}
      action={{
        isPending: request.isPending || people.isPending || queues.isPending,
        error: request.error ?? people.error ?? queues.error,
      }}
      onClose={onClose}
    >
      <NoteField hint="It is kept as a comment." value={note} onChange={setNote} />
    </Picker>
  );
}

export function SnoozePicker({ lead, what, request, onClose }: TeamPickerProps): ReactNode {
  const [opened] = useState(() => new Date());
  const optionFor = ({ label, until }: SnoozeTime): Option => ({
    group: "Snooze",
    label,
    icon: Clock,
    hint: WHEN.format(until(opened)),
    choose() {
      const time = until(new Date());
      const done = `Snoozed until ${WHEN.format(time)}`;
      request.mutate({ verb: "snooze", body: { until: time.toISOString() }, done, leaves: true });
    },
  });
  const wake: Option = {
    group: "Snoozed",
    label: "Wake now",
    icon: BellRing,
    choose: () => request.mutate({ verb: "snooze", body: { until: null }, done: "Back in the queue" }),
  };
  return (
    <Picker
      title={`Snooze ${what}`}
      placeholder="Choose, or type 45m, 2h or 3d…"
      options={[...(lead.snoozed_until ? [wake] : []), ...SNOOZE_TIMES.map(optionFor)]}
      fromText={(text) => snoozeTimesIn(text).map((time) => ({ ...optionFor(time), group: "As typed" }))}
      action={request}
      onClose={onClose}
    >
      {lead.deadline && <p className="text-xs text-muted">The deadline keeps running while it is snoozed.</p>}
    </Picker>
  );
}
