import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { ChannelKind, ChannelView, SavedChannel } from "@/lib/contract/notifications";
import type { QueueView } from "@/lib/contract/team";
import { useAction, useLive } from "../../api/queries";
import { post, request } from "../../api/request";
import { FormDialog } from "../../ui/form-dialog";
import { faultsOf, inBrief } from "../faults";
import { ChoicesField, ListField, SelectField, TextField } from "../inputs";
import { useFormDraft } from "../use-form-draft";
import {
  bodyOf,
  CHECKPOINT_INTERVALS,
  formOf,
  intervalInWords,
  LEAST_URGENCY,
  USUAL_PORTS,
  type ChannelForm,
} from "./channel-form";

const WORDS = {
  slack: {
    title: "a Slack channel",
    about: "In your Slack app, turn on Incoming Webhooks, add one for the channel, and paste its address here.",
    example: "https://hooks.slack.com/services/…",
  },
  webhook: {
    title: "a webhook",
    about: "Signalbox posts JSON, signed as Standard Webhooks describes. The signing secret is shown once.",
    example: "https://example.com/hooks/signalbox",
  },
  email: { title: "an email channel", about: "Signalbox sends through your own SMTP server.", example: "" },
};
const SECURITY = { starttls: "STARTTLS", tls: "TLS", none: "None" };

interface ChannelDialogProps {
  kind: ChannelKind;
  channel: ChannelView | undefined;
  onSaved: (saved: SavedChannel) => void;
  onClose: () => void;
}

export function ChannelDialog({ kind, channel, onSaved, onClose }: ChannelDialogProps): ReactNode {
  const [form, setForm] = useFormDraft(`channel.${channel?.id ?? kind}`, formOf(channel));
  // Apart from the draft, which the browser stores.
  const [secret, setSecret] = useState("");
  const known = useLive<Page<QueueView>>("/queues").data?.data.map(({ name }) => name) ?? [];
  const save = useAction(
    (body: object) =>
      channel
        ? request<SavedChannel>("PUT", `/api/v1/channels/${channel.id}`, body)
        : post<SavedChannel>("/channels", body),
    (saved) => {
      setForm(null);
      onSaved(saved);
    },
  );
  const body = bodyOf(kind, form, secret);
  const faultAt = faultsOf(save.error, save.variables, body);
  const bind = <Key extends keyof ChannelForm>(key: Key, within = ""): Binding<ChannelForm[Key]> => ({
    value: form[key],
    error: faultAt(`${within}/${key}`),
    onChange: (value) => setForm({ ...form, [key]: value }),
  });
  const smtp = <Key extends keyof ChannelForm>(key: Key): Binding<ChannelForm[Key]> => bind(key, "/destination");
  const kept = channel ? "Leave it empty to keep the stored one." : "It is stored encrypted, and not shown again.";

  return (
    <FormDialog
      title={`${channel ? "Edit" : "Add"} ${WORDS[kind].title}`}
      description={WORDS[kind].about}
      submitLabel={channel ? "Save channel" : "Add channel"}
      action={{ isPending: save.isPending, error: inBrief(save.error, faultAt) }}
      onSubmit={() => save.mutate(body)}
      onClose={() => {
        setForm(null);
        onClose();
      }}
    >
      <TextField
        label="Name"
        required
        maxLength={80}
        placeholder="On call"
        hint="Operators see it beside each delivery."
        {...bind("name")}
      />
      {kind === "email" ? (
        <div className="grid grid-cols-2 gap-x-3 gap-y-4 *:max-sm:col-span-2">
          <ListField label="To" placeholder="on-call@example.com" {...smtp("to")} />
          <TextField label="From" type="email" required placeholder="signalbox@example.com" {...smtp("from")} />
          <TextField label="SMTP server" required placeholder="smtp.example.com" {...smtp("host")} />
          <div className="grid grid-cols-[minmax(0,1fr)_5.5rem] gap-3">
            <SelectField
              label="Encryption"
              options={SECURITY}
              value={form.security}
              onChange={(security) => {
                const port = form.port === USUAL_PORTS[form.security] ? USUAL_PORTS[security] : form.port;
                setForm({ ...form, security, port });
              }}
            />
            <TextField label="Port" type="number" required min={1} max={65_535} {...smtp("port")} />
          </div>
          <TextField label="Username (optional)" {...smtp("username")} />
          <TextField
            label="Password"
            type="password"
            autoComplete="new-password"
            hint={form.security === "none" && form.username ? "Without encryption, it is sent in the clear." : kept}
            error={faultAt("/destination/password")}
            value={secret}
            onChange={setSecret}
          />
        </div>
      ) : (
        <TextField
          label="Address"
          type="url"
          required={!channel}
          placeholder={
            channel?.destination && "origin" in channel.destination
              ? `${channel.destination.origin}/…`
              : WORDS[kind].example
          }
          hint={kept}
          error={faultAt("/destination")}
          value={secret}
          onChange={setSecret}
        />
      )}
      <ChoicesField
        label="Queues"
        hint="With none chosen, every queue, and those added later."
        options={Object.fromEntries([...known, ...(channel?.queues ?? []), ...form.queues].map((name) => [name, name]))}
        {...bind("queues")}
      />
      <SelectField label="Urgency" options={LEAST_URGENCY} {...bind("min_urgency")} />
      {kind === "webhook" && (
        <SelectField
          label="Checkpoints of the audit log"
          hint="Kept by the receiver, they expose any later change to the record."
          options={{
            ...CHECKPOINT_INTERVALS,
            [form.checkpoint_interval_s]: intervalInWords(form.checkpoint_interval_s),
          }}
          {...bind("checkpoint_interval_s")}
        />
      )}
    </FormDialog>
  );
}

interface Binding<Value> {
  value: Value;
  error: string | undefined;
  onChange: (value: Value) => void;
}
