import type { z } from "zod";
import type { policyBody } from "../../contract/access";
import type { Actor } from "../../core/actor";
import { DEFAULT_POLICY, type Policy } from "../../core/policy";
import { lockSystemStream, recordSystemEvent } from "../audit/system-events";
import type { Queryable, Tx } from "../database/database";

export async function currentPolicy(db: Queryable): Promise<Policy> {
  const [policy] = await db.query<Policy>("SELECT version, two_person_rule FROM policy ORDER BY version DESC LIMIT 1");
  return policy ?? DEFAULT_POLICY;
}

export async function changePolicy(tx: Tx, actor: Actor, wanted: z.infer<typeof policyBody>): Promise<Policy> {
  await lockSystemStream(tx);
  const current = await currentPolicy(tx);
  if (current.two_person_rule === wanted.two_person_rule) return current;
  const policy = { version: current.version + 1, ...wanted };
  await tx.prisma.policy.create({ data: { version: policy.version, twoPersonRule: policy.two_person_rule } });
  const data = { policy_version: policy.version, ...wanted };
  await recordSystemEvent(tx, { actor, type: "policy.changed", data });
  return policy;
}
