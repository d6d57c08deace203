import type { z } from "zod";
import type { policyBody } from "../../contract/access";
import type { Actor } from "../../core/actor";
import { checkSettingsFaults } from "../../core/check/failure-mode";
import { parseJson, sameJson, stringifyJson } from "../../core/json";
import { DEFAULT_POLICY, type Policy } from "../../core/policy";
import { invalid } from "../../core/refusal";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";

export async function currentPolicy(db: Queryable): Promise<Policy> {
  const [row] = await db.query<Omit<Policy, "checks"> & { checks: string }>(
    "SELECT version, two_person_rule, checks FROM policy ORDER BY version DESC LIMIT 1",
  );
  return row ? { ...row, checks: parseJson(row.checks) } : DEFAULT_POLICY;
}

/** What `wanted` leaves out stays as it is. */
export async function changePolicy(tx: Tx, actor: Actor, wanted: z.infer<typeof policyBody>): Promise<Policy> {
  const faults = (wanted.checks ? checkSettingsFaults(wanted.checks) : []).map((fault) => ({
    ...fault,
    path: `/checks${fault.path}`,
  }));
  if (faults.length > 0) throw invalid("invalid_policy", faults);
  await lockSystemStream(tx);
  const current = await currentPolicy(tx);
  if (sameJson({ ...current, ...wanted }, current)) return current;
  const { version, two_person_rule, checks } = { ...current, ...wanted, version: current.version + 1 };
  await tx.prisma.policy.create({ data: { version, twoPersonRule: two_person_rule, checks: stringifyJson(checks) } });
  const data = { policy_version: version, two_person_rule };
  await recordSystemEvent(tx, { actor, type: "policy.changed", data, content: { checks } });
  return { version, two_person_rule, checks };
}
