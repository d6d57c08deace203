import { Fragment, type ReactNode } from "react";
import type { Effect } from "@/lib/core/plan/tool";
import type { Scope } from "@/lib/core/policy/rules";
import { labelsOf } from "../../ui/fields";
import { EFFECT } from "../../ui/looks";
import { Text } from "../../values/text";
import { ChoicesField, ListField } from "../inputs";
import type { RuleFieldsProps } from "./rule-list";

/** In a rule, a list that is left out matches everything, and an empty one is refused. */
export function unlessEmpty<Item>(list: Item[]): Item[] | undefined {
  return list.length > 0 ? list : undefined;
}

function labelTexts({ labels = {} }: Scope): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

function labelsFrom(texts: string[]): Scope["labels"] {
  const pairs = texts
    .map((text) => text.split("="))
    .map(([key = "", ...value]) => [key.trim(), value.join("=").trim()]);
  return pairs.length > 0 ? (Object.fromEntries(pairs) as Record<string, string>) : undefined;
}

export function ScopeFields({ rule, change, fault }: RuleFieldsProps<Scope>): ReactNode {
  return (
    <>
      <ListField
        label="Tools"
        placeholder="Any tool"
        hint="With commas between. A * stands for any characters."
        error={fault("tools")}
        value={rule.tools ?? []}
        onChange={(tools) => change({ tools: unlessEmpty(tools) })}
      />
      <ChoicesField
        label="Effects"
        hint="With none chosen, any effect."
        error={fault("effects")}
        options={labelsOf(EFFECT) as Record<Effect, string>}
        value={rule.effects ?? []}
        onChange={(effects) => change({ effects: unlessEmpty(effects) })}
      />
      <ListField
        label="Agents"
        placeholder="Any agent"
        error={fault("agents")}
        value={rule.agents ?? []}
        onChange={(agents) => change({ agents: unlessEmpty(agents) })}
      />
      <ListField
        label="Labels"
        placeholder="Any run"
        hint="Such as team=support. The run must have all of them."
        error={fault("labels")}
        value={labelTexts(rule)}
        onChange={(texts) => change({ labels: labelsFrom(texts) })}
      />
    </>
  );
}

export function Term({ children }: { children: string }): ReactNode {
  return (
    <code className="inline-block max-w-full rounded bg-subtle px-1 text-xs text-ink">
      <Text>{children}</Text>
    </code>
  );
}

/** Such as " of `refund` or `pay`". Nothing for a list that is left out. */
export function Clause({
  lead,
  terms = [],
  joint = "or",
}: {
  lead: string;
  terms?: string[];
  joint?: string;
}): ReactNode {
  return terms.map((term, index) => (
    <Fragment key={index}>
      {` ${index === 0 ? lead : joint} `}
      <Term>{term}</Term>
    </Fragment>
  ));
}

export function ScopeClauses({ scope, toolsLead }: { scope: Scope; toolsLead: string }): ReactNode {
  return (
    <>
      <Clause lead={toolsLead} terms={scope.tools} />
      {scope.effects && ` that ${scope.effects.map((effect) => EFFECT[effect].label.toLowerCase()).join(" or ")}`}
      <Clause lead="from" terms={scope.agents} />
      <Clause lead="in a run with" joint="and" terms={labelTexts(scope)} />
    </>
  );
}
