"use client";

import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { QueueView } from "@/lib/contract/team";
import type { Policy } from "@/lib/core/policy";
import { DEFAULT_QUEUE } from "@/lib/core/policy/routing";
import { useLive } from "../../api/queries";
import { Button } from "../../ui/button";
import { Text } from "../../values/text";
import { faultsOf } from "../faults";
import { Sheet } from "../group";
import { TextField } from "../inputs";
import { DraftBar } from "../policy/draft-bar";
import { RuleList } from "../policy/rule-list";
import { usePolicyDraft } from "../policy/use-policy-draft";
import { WithPolicy } from "../policy/with-policy";
import { Deadlines } from "./deadlines";
import { RoutingRules } from "./routing-rules";

export function QueuesPage(): ReactNode {
  return <WithPolicy>{(policy) => <Queues policy={policy} />}</WithPolicy>;
}

function Queues({ policy }: { policy: Policy }): ReactNode {
  const draft = usePolicyDraft(policy, ["queues", "routing_rules", "deadlines"]);
  const { value, edit, save } = draft;
  const faultAt = faultsOf(save.error, save.variables, value);
  const loads = useLive<Page<QueueView>>("/queues").data?.data;
  const names = [DEFAULT_QUEUE, ...value.queues.flatMap(({ name }) => name || [])];
  const options = Object.fromEntries(names.map((name) => [name, name]));

  function summary({ name, description }: Policy["queues"][number]): ReactNode {
    const load = loads?.find((queue) => queue.name === name);
    return (
      <>
        <p className="font-medium">
          {name || "New queue"}
          {load && <span className="pl-2 font-normal text-muted">{load.escalations + load.patches} waiting</span>}
        </p>
        <p className="text-muted">{description && <Text>{description}</Text>}</p>
      </>
    );
  }
  const bar = (
    <DraftBar draft={draft} error={save.error} faultAt={faultAt}>
      <Button variant="primary" busy={save.isPending} onClick={() => save.mutate(value)}>
        Save policy
      </Button>
    </DraftBar>
  );
  return (
    <Sheet label="Queues and deadlines" footer={bar}>
      <RuleList
        title="Queues"
        about="A queue holds one team’s items. People filter by it, and channels subscribe to it."
        noun="queue"
        pointer="/queues"
        rules={value.queues}
        onChange={(queues) => edit({ queues })}
        faultAt={faultAt}
        fresh={{ name: "" }}
        lead={
          names.lastIndexOf(DEFAULT_QUEUE) === 0 &&
          summary({ name: DEFAULT_QUEUE, description: "All that no rule sends elsewhere" })
        }
        summary={summary}
        fields={({ rule, change, fault }) => (
          <>
            <TextField
              label="Name"
              placeholder="payments"
              hint="Lower-case letters, digits, - and _."
              error={fault("name")}
              value={rule.name}
              onChange={(name) => change({ name })}
            />
            <TextField
              label="Description (optional)"
              error={fault("description")}
              value={rule.description ?? ""}
              onChange={(description) => change({ description: description || undefined })}
            />
          </>
        )}
      />
      <RoutingRules
        rules={value.routing_rules}
        onChange={(rules) => edit({ routing_rules: rules })}
        queues={options}
        faultAt={faultAt}
      />
      <Deadlines
        deadlines={value.deadlines}
        onChange={(deadlines) => edit({ deadlines })}
        queues={options}
        faultAt={faultAt}
      />
    </Sheet>
  );
}
