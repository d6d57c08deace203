import { BellOff, CircleAlert, CircleCheck, Ellipsis, Send } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { ChannelTest, ChannelView, SavedChannel } from "@/lib/contract/notifications";
import type { Policy } from "@/lib/core/policy";
import { DEFAULT_QUEUE } from "@/lib/core/policy/routing";
import { count, listOf } from "@/lib/core/text";
import { useAction, useLive } from "../../api/queries";
import { post, request } from "../../api/request";
import { CHANNEL_KIND } from "../../deliveries/looks";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/form-dialog";
import { Link } from "../../ui/link";
import { Menu, MenuItem, MenuSeparator } from "../../ui/menu";
import { ErrorNotice, Notice } from "../../ui/notice";
import { Ago, duration } from "../../ui/time";
import { Line, Text } from "../../values/text";
import { Tile } from "../group";
import { useIsAdmin } from "../use-is-admin";
import { intervalInWords, LEAST_URGENCY } from "./channel-form";

interface ChannelRowProps {
  channel: ChannelView;
  onEdit: () => void;
  onSaved: (saved: SavedChannel) => void;
}

export function ChannelRow({ channel, onEdit, onSaved }: ChannelRowProps): ReactNode {
  const { id, kind, name, queues, min_urgency, enabled, destination, dead, last_delivered_at } = channel;
  const [dialog, setDialog] = useState<"remove" | "rotate" | null>(null);
  const close = (): void => setDialog(null);
  const test = useAction(() => post<ChannelTest>(`/channels/${id}/test`));
  const remove = useAction(() => post(`/channels/${id}/remove`), close);
  const change = useAction(
    (body: object) => request<SavedChannel>("PUT", `/api/v1/channels/${id}`, body),
    (saved) => {
      close();
      onSaved(saved);
    },
  );
  const known = useLive<Policy>("/policy").data?.queues.map((queue) => queue.name) ?? queues;
  const dropped = queues.filter((queue) => queue !== DEFAULT_QUEUE && !known.includes(queue));
  const where =
    destination &&
    ("origin" in destination ? destination.origin : `${listOf(destination.to, 2)}, through ${destination.host}`);
  return (
    <li aria-label={name} className="space-y-2 py-3 pr-2 pl-3">
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
        <Tile icon={CHANNEL_KIND[kind].icon} />
        <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-x-2 font-medium">
            <Line>{name}</Line> {!enabled && <Badge look={{ label: "Off", tone: "warn", icon: BellOff }} />}
          </p>
          <p className="text-muted">{[CHANNEL_KIND[kind].label, where].filter(Boolean).join(" · ")}</p>
          <p className="pt-0.5 text-xs text-muted">
            {queues.length === 0 ? "Every queue" : listOf(queues)} · {LEAST_URGENCY[min_urgency]} ·{" "}
            {channel.checkpoint_interval_s > 0 &&
              `A checkpoint ${intervalInWords(channel.checkpoint_interval_s).toLowerCase()} · `}
            {last_delivered_at ? (
              <>
                Last delivered <Ago at={last_delivered_at} />
              </>
            ) : (
              "Nothing delivered yet"
            )}
            {dead > 0 && " · "}
            {dead > 0 && (
              <Link
                href={`/deliveries?status=dead&channel=${id}`}
                className="font-medium whitespace-nowrap text-bad underline underline-offset-2"
              >
                {count(dead, "dead letter")}
              </Link>
            )}
          </p>
          {dropped.length > 0 && (
            <p className="text-xs text-warn">Nothing new goes to {listOf(dropped)}, which the policy no longer has.</p>
          )}
        </div>
        {useIsAdmin() && (
          <div className="flex gap-1 max-sm:ml-11">
            <Button icon={Send} busy={test.isPending} onClick={() => test.mutate()}>
              Send a test
            </Button>
            <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label={`Actions for ${name}`} />}>
              <MenuItem
                onSelect={() => {
                  test.reset();
                  onEdit();
                }}
              >
                Edit…
              </MenuItem>
              <MenuItem onSelect={() => change.mutate({ enabled: !enabled })}>Turn {enabled ? "off" : "on"}</MenuItem>
              {kind === "webhook" && (
                <MenuItem onSelect={() => setDialog("rotate")}>Replace the signing secret…</MenuItem>
              )}
              <MenuSeparator />
              <MenuItem onSelect={() => setDialog("remove")}>Remove…</MenuItem>
            </Menu>
          </div>
        )}
      </div>
      <div className="pr-1 empty:hidden sm:pl-11">
        {test.data && <TestResult test={test.data} />}
        <ErrorNotice error={test.error ?? (dialog ? null : change.error)} />
      </div>
      {dialog === "remove" && (
        <FormDialog
          danger
          title="Remove this channel"
          description={
            <Text>{`${name} gets no more messages, and its deliveries are no longer listed. This cannot be undone.`}</Text>
          }
          submitLabel="Remove channel"
          action={remove}
          onSubmit={() => remove.mutate()}
          onClose={close}
        />
      )}
      {dialog === "rotate" && (
        <FormDialog
          danger
          title="Replace the signing secret"
          description="The old one stops working at once. Messages that the receiver refuses meanwhile can be redelivered."
          submitLabel="Replace secret"
          action={change}
          onSubmit={() => change.mutate({ rotate_secret: true })}
          onClose={close}
        />
      )}
    </li>
  );
}

function TestResult({ test: { ok, problem, detail, duration_ms } }: { test: ChannelTest }): ReactNode {
  return (
    <Notice
      role={ok ? "status" : "alert"}
      tone={problem ? (ok ? "warn" : "bad") : "good"}
      icon={problem ? CircleAlert : CircleCheck}
      title={problem ?? `The test was delivered in ${duration(duration_ms)}.`}
    >
      {detail && (
        <p className="font-mono text-xs">
          <Text>{detail}</Text>
        </p>
      )}
    </Notice>
  );
}
