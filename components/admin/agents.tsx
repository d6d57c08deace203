"use client";

import { Bot, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { AddedAgent, AgentView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import { useAction, useList } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { Select } from "../ui/fields";
import { Loading, LoadMore } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { Line } from "../values/text";
import { ConnectAgent } from "./connect-agent";
import { Credentials, useCredentials } from "./credential";
import { Blank, Group, Sheet, Tile } from "./group";
import { expiryAfter, LIFETIMES } from "./lifetime";
import { ShownOnce } from "./shown-once";
import { useFormDraft } from "./use-form-draft";
import { useIsAdmin } from "./use-is-admin";

export function Agents(): ReactNode {
  const isAdmin = useIsAdmin();
  const agents = useList<Page<AgentView>>("/agents", { limit: 200 });
  const credentials = useCredentials();
  const [typed, setTyped] = useFormDraft("agent", "");
  const [lifetime, setLifetime] = useState("never");
  const add = useAction(
    (name: string) => post<AddedAgent>("/agents", { name, expires_at: expiryAfter(lifetime) }),
    (_, name) => name === typed.trim() && setTyped(null),
  );
  return (
    <Sheet label="Agents">
      <Group
        title="Agents and keys"
        about="An agent sees only its own runs. To rotate a key, issue a second one, deploy it, and revoke the first."
      >
        {isAdmin && (
          <form
            className="flex flex-wrap gap-2"
            onSubmit={(event) => {
              event.preventDefault();
              add.mutate(typed.trim());
            }}
          >
            <input
              required
              dir="auto"
              aria-label="Agent's name"
              placeholder="A new agent’s name"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              className="field min-w-0 flex-1 basis-64"
            />
            <Select label="New keys work for" value={lifetime} options={LIFETIMES} onChange={setLifetime} />
            <Button type="submit" variant="primary" busy={add.isPending}>
              Create key
            </Button>
          </form>
        )}
        <ErrorNotice error={add.error ?? (agents.data ? credentials.error : null)} />
        <ShownOnce
          label={`For ${add.data?.agent.name}. The key is shown only now.`}
          secret={add.data && `export SIGNALBOX_URL=${location.origin}\nexport SIGNALBOX_KEY=${add.data.key}`}
        />
        {!agents.data && <Loading query={agents} />}
        {agents.data?.length === 0 && (
          <Blank icon={Bot} title="No agents yet">
            <p>Each agent gets a name and a key. With the key in its environment, a few lines connect it.</p>
          </Blank>
        )}
        <ul aria-label="Agents" className="card divide-y empty:hidden">
          {agents.data?.map(({ id, name }) => {
            const keys = credentials.data?.filter(({ agent_id }) => agent_id === id);
            return (
              <li key={id} className="py-2 pr-2 pl-3">
                <div className="flex items-center gap-3">
                  <Tile icon={Bot} />
                  <p className="min-w-0 flex-1 font-medium wrap-anywhere">
                    <Line>{name}</Line> {keys?.length === 0 && <span className="font-normal text-muted">(no key)</span>}
                  </p>
                  {isAdmin && (
                    <Button
                      variant="ghost"
                      icon={Plus}
                      aria-label={`New key for ${name}`}
                      onClick={() => add.mutate(name)}
                    >
                      New key
                    </Button>
                  )}
                </div>
                <Credentials credentials={keys} />
              </li>
            );
          })}
        </ul>
        <LoadMore list={agents} />
      </Group>
      {isAdmin && <ConnectAgent agentKey={add.data?.key ?? "YOUR_AGENT_KEY"} />}
    </Sheet>
  );
}
