"use client";

import { Bell, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { ChannelKind, ChannelView, SavedChannel } from "@/lib/contract/notifications";
import { useList } from "../../api/queries";
import { CHANNEL_KIND } from "../../deliveries/looks";
import { Button } from "../../ui/button";
import { Link } from "../../ui/link";
import { Loading, LoadMore } from "../../ui/loading";
import { Menu, MenuItem } from "../../ui/menu";
import { toast } from "../../ui/toast";
import { useUrlState } from "../../ui/use-url-state";
import { Blank, Group, Sheet } from "../group";
import { ShownOnce } from "../shown-once";
import { useIsAdmin } from "../use-is-admin";
import { ChannelDialog } from "./channel-dialog";
import { ChannelRow } from "./channel-row";

const KINDS = Object.entries(CHANNEL_KIND) as [ChannelKind, (typeof CHANNEL_KIND)[ChannelKind]][];

export function ChannelsPage(): ReactNode {
  const isAdmin = useIsAdmin();
  const channels = useList<Page<ChannelView>>("/channels", { limit: 200 });
  const [{ add, edit }, setUrl] = useUrlState("add", "edit");
  const [signed, setSigned] = useState<SavedChannel | null>(null);
  const edited = channels.data?.find(({ id }) => id === edit);
  const kind = edited?.kind ?? KINDS.find(([each]) => each === add)?.[0];
  const close = (): void => setUrl({ add: "", edit: "" });
  function onSaved(saved: SavedChannel): void {
    if (saved.signing_secret) setSigned(saved);
    toast("Channel saved");
    close();
  }

  const addMenu = (
    <Menu
      trigger={
        <Button icon={Plus} variant="primary">
          Add channel
        </Button>
      }
    >
      {KINDS.map(([each, { label, icon: Icon }]) => (
        <MenuItem key={each} onSelect={() => setUrl({ add: each })}>
          <Icon className="text-muted" /> {label}
        </MenuItem>
      ))}
    </Menu>
  );
  return (
    <Sheet label="Channels">
      <Group
        title="Channels"
        about="Where people hear that something waits: one message for each incident, with a link that opens it."
        action={isAdmin && addMenu}
      >
        <ShownOnce
          label={`The signing secret of ${signed?.channel.name}. It is shown only now.`}
          secret={signed?.signing_secret}
        />
        {!channels.data && <Loading query={channels} />}
        {channels.data?.length === 0 && (
          <Blank icon={Bell} title="Nobody is told when something waits">
            <p>Until there is a channel, an agent that is stuck shows only in the queue.</p>
            {isAdmin && (
              <div className="flex flex-wrap gap-2 text-ink">
                {KINDS.map(([each, { label, icon }]) => (
                  <Button key={each} icon={icon} onClick={() => setUrl({ add: each })}>
                    {label}
                  </Button>
                ))}
              </div>
            )}
          </Blank>
        )}
        <ul aria-label="Channels" className="card divide-y empty:hidden">
          {channels.data?.map((channel) => (
            <ChannelRow
              key={channel.id}
              channel={channel}
              onEdit={() => setUrl({ edit: channel.id })}
              onSaved={onSaved}
            />
          ))}
        </ul>
        <LoadMore list={channels} />
        {!!channels.data?.length && (
          <p className="text-muted">
            <Link href="/deliveries" className="link">
              Deliveries
            </Link>{" "}
            lists each message, and why any failed.
          </p>
        )}
      </Group>
      {isAdmin && kind && (
        <ChannelDialog key={edit || kind} kind={kind} channel={edited} onSaved={onSaved} onClose={close} />
      )}
    </Sheet>
  );
}
