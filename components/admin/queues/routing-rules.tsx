import { Route } from "lucide-react";
import type { ReactNode } from "react";
import type { Urgency } from "@/lib/core/escalation/escalation";
import { DEFAULT_QUEUE } from "@/lib/core/policy/routing";
import type { RoutingRule } from "@/lib/core/policy/rules";
import { labelsOf } from "../../ui/fields";
import { REASON, URGENCY } from "../../ui/looks";
import type { FaultAt } from "../faults";
import { Blank } from "../group";
import { ChoicesField, SelectField } from "../inputs";
import { RuleList, type RuleFieldsProps } from "../policy/rule-list";
import { Clause, ScopeClauses, ScopeFields, unlessEmpty } from "../policy/scope";

const KINDS = { any: "Escalations and patches", escalation: "Escalations", patch: "Patches" };
const REVIEWED = { undefined: "Either way", true: "Yes", false: "No" };

interface RoutingRulesProps {
  rules: RoutingRule[];
  onChange: (rules: RoutingRule[]) => void;
  queues: Record<string, string>;
  faultAt: FaultAt;
}

export function RoutingRules({ queues, ...props }: RoutingRulesProps): ReactNode {
  return (
    <RuleList
      {...props}
      ordered
      title="Routing rules"
      about="The first rule that matches a new item names its queue."
      noun="route"
      pointer="/routing_rules"
      fresh={{ queue: Object.keys(queues).at(-1) ?? DEFAULT_QUEUE }}
      blank={
        <Blank icon={Route} title="Everything goes to the default queue">
          <p>Add a queue for a team, and a route that sends it what is theirs, such as all that moves money.</p>
        </Blank>
      }
      summary={(rule) => <Summary rule={rule} />}
      fields={(fields) => <Fields {...fields} queues={queues} />}
    />
  );
}

function Summary({ rule }: { rule: RoutingRule }): ReactNode {
  const { queue, kind = "item", reasons, urgencies, needs_reviewer } = rule;
  return (
    <>
      <p className="font-medium">To {queue}</p>
      <p className="text-muted">
        Any {kind}
        {urgencies && ` of ${urgencies.join(" or ").toLowerCase()} urgency`}
        <Clause lead="marked" terms={reasons?.map((reason) => REASON[reason])} />
        {(rule.tools ?? rule.effects) && " about a call"}
        <ScopeClauses scope={rule} toolsLead="to" />
        {needs_reviewer !== undefined && `, if it needs ${needs_reviewer ? "a" : "no"} reviewer`}.
      </p>
    </>
  );
}

function Fields({
  rule,
  change,
  fault,
  queues,
}: RuleFieldsProps<RoutingRule> & Pick<RoutingRulesProps, "queues">): ReactNode {
  return (
    <>
      <SelectField
        label="Send to"
        options={queues}
        error={fault("queue")}
        value={rule.queue}
        onChange={(queue) => change({ queue })}
      />
      <SelectField
        label="Items"
        options={KINDS}
        value={rule.kind ?? "any"}
        onChange={(kind) =>
          change({ kind: kind === "any" ? undefined : kind, ...(kind === "patch" && { reasons: undefined }) })
        }
      />
      <ScopeFields rule={rule} change={change} fault={fault} />
      <ChoicesField
        label="Urgencies"
        hint="With none chosen, any urgency."
        options={labelsOf(URGENCY) as Record<Urgency, string>}
        value={rule.urgencies ?? []}
        onChange={(urgencies) => change({ urgencies: unlessEmpty(urgencies) })}
      />
      <SelectField
        label="Needs a reviewer"
        options={REVIEWED}
        value={`${rule.needs_reviewer}`}
        onChange={(choice) => change({ needs_reviewer: choice === "undefined" ? undefined : choice === "true" })}
      />
      {rule.kind !== "patch" && (
        <div className="sm:col-span-2">
          <ChoicesField
            label="Reasons"
            hint="With none chosen, any reason. A patch has none."
            options={REASON}
            value={rule.reasons ?? []}
            onChange={(reasons) => change({ reasons: unlessEmpty(reasons) })}
          />
        </div>
      )}
    </>
  );
}
