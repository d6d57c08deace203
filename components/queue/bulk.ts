import type { EscalationView } from "@/lib/contract/escalations";
import type { BulkAnswer, RepeatedPatches } from "@/lib/contract/incidents";
import { post } from "../api/request";

/** Names each escalation that the person saw, with its digest, so that nothing else is touched. */
export function postForAll<Answer = BulkAnswer>(
  verb: string,
  members: EscalationView[],
  body?: object,
): Promise<Answer> {
  const items = members.map(({ id, digest }) => ({ id, digest }));
  return post(`/incidents/${members[0]?.fingerprint}/${verb}`, { ...body, items });
}

/** Proposes a patch again for each of these. It fails if it fits none. */
export async function repeatPatch(patchId: string, members: EscalationView[]): Promise<RepeatedPatches> {
  const answer = await postForAll<RepeatedPatches>("overrides", members, { patch_id: patchId });
  if (answer.patches.length === 0) throw new Error(`The patch does not fit here. ${answer.failed[0]?.message ?? ""}`);
  return answer;
}
