import { z } from "zod";
import type { Page, pageQuery } from "../../contract/common";
import type { policyBody, PolicyVersion } from "../../contract/policy";
import type { Actor } from "../../core/actor";
import { checkSettingsFaults } from "../../core/check/failure-mode";
import { parseJson, sameJson, stringifyJson } from "../../core/json";
import { DEFAULT_POLICY, type Policy } from "../../core/policy";
import { ruleFaults } from "../../core/policy/rule-faults";
import { NO_RULES, type Rules } from "../../core/policy/rules";
import { invalid, Refusal } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Sql } from "../database/database";
import { decodeCursor, toPage } from "../http/cursor";
import type { Context } from "../http/route";

interface PolicyRow {
  version: number;
  two_person_rule: boolean;
  checks: string;
  rules: string;
}

export async function currentPolicy(db: Sql): Promise<Policy> {
  const [row] = await db.query<PolicyRow>(
    "SELECT version, two_person_rule, checks, rules FROM policy ORDER BY version DESC LIMIT 1",
  );
  return row ? policyOf(row) : DEFAULT_POLICY;
}

/** What `wanted` leaves out stays as it is. */
export function changePolicy(context: Context, { if_version, ...wanted }: z.infer<typeof policyBody>): Promise<Policy> {
  return context.commit(async (tx) => {
    await lockSystemStream(tx);
    const current = await currentPolicy(tx);
    if (if_version !== undefined && if_version !== current.version) {
      const message = `The policy is now at version ${current.version}, not ${if_version}. Read it, and change it again`;
      throw new Refusal("conflict", "policy_changed", message);
    }
    const policy = { ...current, ...wanted, version: current.version + 1 };
    refuseFaults(policy);
    if (sameJson({ ...current, ...wanted }, current)) return current;

    const { version, two_person_rule, checks, ...rules } = policy;
    await tx.prisma.policy.create({
      data: { version, twoPersonRule: two_person_rule, checks: stringifyJson(checks), rules: stringifyJson(rules) },
    });
    const data = { policy_version: version, two_person_rule };
    await recordSystemEvent(tx, { actor: context.actor, type: "policy.changed", data, content: { checks, ...rules } });
    tx.afterCommit(() => context.changes.announce(null));
    return policy;
  });
}

export function refuseFaults(policy: Policy): void {
  const inChecks = checkSettingsFaults(policy.checks).map((fault) => ({ ...fault, path: `/checks${fault.path}` }));
  const faults = [...inChecks, ...ruleFaults(policy)];
  if (faults.length > 0) throw invalid("invalid_policy", faults);
}

/** Newest first. */
export async function listPolicyVersions(db: Sql, query: z.infer<typeof pageQuery>): Promise<Page<PolicyVersion>> {
  const [before] = query.cursor === undefined ? [null] : decodeCursor(query.cursor, z.tuple([z.int32()]));
  const rows = await db.query<PolicyRow & { created_at: Date; by: Actor | null }>(
    `SELECT policy.*, (
       SELECT json_build_object('type', actor_type, 'id', actor_id, 'name', actor_name, 'role', actor_role)
       FROM audit_event WHERE type = 'policy.changed' AND (data->>'policy_version')::int = version) AS by
     FROM policy WHERE $1::int IS NULL OR version < $1::int ORDER BY version DESC LIMIT $2::int`,
    [before, query.limit + 1],
  );
  return toPage(
    rows,
    query.limit,
    ({ version }) => [version],
    (row) => ({ ...policyOf(row), at: row.created_at.toISOString(), by: row.by }),
  );
}

function policyOf({ version, two_person_rule, checks, rules }: PolicyRow): Policy {
  return { version, two_person_rule, checks: parseJson(checks), ...NO_RULES, ...parseJson<Partial<Rules>>(rules) };
}
