import { sameJson, stableJson, type Json } from "@/lib/core/json";
import type { Policy } from "@/lib/core/policy";

export interface PolicyChange {
  kind: "added" | "changed" | "removed";
  what: string;
  before?: Json;
  after?: Json;
}

type Entry = [what: string, value: unknown];

/** What differs between two policies, or the same parts of two, rule by rule. */
export function policyChanges(before: Partial<Policy>, after: Partial<Policy>): PolicyChange[] {
  const [old, next] = [entriesOf(before), entriesOf(after)];
  const changes = [...new Set([...next.keys(), ...old.keys()])].flatMap((what): PolicyChange[] => {
    const [was, is] = [old.get(what), next.get(what)] as (Json | undefined)[];
    if (sameJson(was ?? null, is ?? null)) return [];
    return [
      { kind: was === undefined ? "added" : is === undefined ? "removed" : "changed", what, before: was, after: is },
    ];
  });
  return [
    ...changes,
    ...reordering("Order of tool effects", before.tool_effects, after.tool_effects),
    ...reordering("Order of routing rules", before.routing_rules, after.routing_rules),
  ];
}

function entriesOf(policy: Partial<Policy>): Map<string, unknown> {
  const { two_person_rule, checks, approval_rules = [], tool_effects = [], queues = [], routing_rules = [] } = policy;
  const entries: Entry[] = [
    ["Two-person rule", two_person_rule],
    ["Days to keep an ended run", policy.privacy?.retention_days ?? undefined],
    ...(policy.privacy?.masked_fields ?? []).map((field): Entry => [`Masked field ${field}`, field]),
    ...approval_rules.map((rule): Entry => [`Approval rule “${rule.name}”`, rule]),
    ...tool_effects.map((rule): Entry => [`Effect of ${rule.tool}`, rule]),
    ...queues.map((queue): Entry => [`Queue ${queue.name}`, queue]),
    ...routing_rules.map((rule): Entry => [`Route to ${rule.queue}`, rule]),
    ...Object.entries(policy.deadlines ?? {}).map(([at, rule]): Entry => [
      `Deadline at ${at.toLowerCase()} urgency`,
      rule,
    ]),
    ...(checks?.added ?? []).map((mode): Entry => [`Failure mode ${mode.id}`, mode]),
    ...(checks?.disabled ?? []).map((off): Entry => [
      `Exception from ${off.mode} for ${off.tool ?? "every tool"}`,
      off,
    ]),
  ];
  const named = new Map<string, unknown>();
  for (const [what, value] of entries) {
    let number = 1;
    const numbered = (): string => (number === 1 ? what : `${what} (${number})`);
    while (named.has(numbered())) number++;
    named.set(numbered(), value);
  }
  return named;
}

/** In these lists the first match wins, so moving a rule changes the policy. */
function reordering(what: string, before: object[] = [], after: object[] = []): PolicyChange[] {
  const shared = (list: object[], other: object[]): string[] => {
    const others = new Set(other.map(stableJson));
    return list.map(stableJson).filter((rule) => others.has(rule));
  };
  if (sameJson(shared(before, after), shared(after, before))) return [];
  return [{ kind: "changed", what, before: before as Json, after: after as Json }];
}
