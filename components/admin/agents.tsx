import { KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { AddedAgent, AgentView, CredentialView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import { useAction, useList } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/form-dialog";
import { Loading, LoadMore } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { Ago } from "../ui/time";
import { Line } from "../values/text";
import { Group } from "./group";

export function Agents(): ReactNode {
  const agents = useList<Page<AgentView>>("/agents", {});
  const credentials = useList<Page<CredentialView>>("/credentials", { limit: 1000 });
  const [name, setName] = useState("");
  const add = useAction(
    () => post<AddedAgent>("/agents", { name }),
    () => setName(""),
  );
  return (
    <Group
      title="Agent keys"
      about="An agent sees only its own runs. Adding a name that is already here issues one more key."
    >
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate();
        }}
      >
        <input
          required
          aria-label="Agent's name"
          placeholder="refund-agent"
          value={name}
          onChange={(event) => setName(event.target.value)}
          className="field min-w-0 flex-1"
        />
        <Button type="submit" busy={add.isPending}>
          Create key
        </Button>
      </form>
      <ErrorNotice error={add.error ?? credentials.error} />
      <div role="status" className="empty:hidden">
        {add.data && (
          <Snippet label={`For ${add.data.agent.name}. The key is shown only now.`}>
            {`export SIGNALBOX_URL=${location.origin}\nexport SIGNALBOX_KEY=${add.data.key}`}
          </Snippet>
        )}
      </div>
      {!agents.data && <Loading query={agents} />}
      <ul className="card divide-y empty:hidden">
        {agents.data?.map((agent) => (
          <li key={agent.id} className="flex flex-wrap justify-between gap-x-3 py-1 pr-1 pl-3">
            <span className="truncate py-1.5 font-medium">
              <Line>{agent.name}</Line>
            </span>
            <div>
              {credentials.data
                ?.filter((key) => key.agent_id === agent.id && key.revoked_at === null)
                .map((key) => (
                  <AgentKey key={key.id} credential={key} />
                ))}
            </div>
          </li>
        ))}
      </ul>
      <LoadMore list={agents.hasMore ? agents : credentials} />
    </Group>
  );
}

function AgentKey({ credential: { id, hint, created_at } }: { credential: CredentialView }): ReactNode {
  const [asking, setAsking] = useState(false);
  const revoke = useAction(
    () => post(`/credentials/${id}/revoke`),
    () => setAsking(false),
  );
  return (
    <div className="flex items-center justify-end gap-2 text-muted">
      <KeyRound className="size-3.5" />
      <code className="text-xs">…{hint}</code>
      <Ago at={created_at} />
      <Button variant="ghost" aria-label={`Revoke the key that ends in ${hint}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <FormDialog
          danger
          title={`Revoke the key that ends in ${hint}`}
          description="An agent that uses it is refused from now on. This cannot be undone."
          submitLabel="Revoke key"
          action={revoke}
          onSubmit={() => revoke.mutate()}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}
