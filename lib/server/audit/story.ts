import { runIdOf } from "../../core/run/ids";
import type { Queryable } from "../database/database";

/** An event that ties an escalation, a patch and a backtrack to each other or to a step. */
interface Tie {
  type: "escalation.opened" | "escalation.resolved" | "patch.requested";
  escalation_id: string | null;
  patch_id: string | null;
  recovery_id: string | null;
  step_id: string | null;
  reason: string | null;
  origin: string | null;
}

const TIES = `
  SELECT type, tie.* FROM audit_event, jsonb_to_record(data)
    AS tie (escalation_id text, patch_id text, recovery_id text, step_id text, reason text, origin text)
  WHERE stream = $1 AND type IN ('escalation.opened', 'escalation.resolved', 'patch.requested') ORDER BY seq`;

/**
 * The ids whose events tell one decision. An escalation's story has every patch that was tried on it, and a patch's has
 * the escalations that it answered. It goes no further, so a patch that settled a hundred does not join their stories.
 */
export async function storyIds(db: Queryable, id: string): Promise<string[]> {
  const ties = withOverridesTied(await db.query<Tie>(TIES, [runIdOf(id)]));
  const tied = (to: (string | null)[], among = ties): string[] => {
    const ids = new Set(to.filter(Boolean));
    return among
      .map((tie) => [tie.escalation_id, tie.patch_id, tie.recovery_id].filter((each) => each !== null))
      .filter((members) => members.some((member) => ids.has(member)))
      .flat();
  };
  const escalations = id.startsWith("esc_") ? [id] : tied([id]).filter((each) => each.startsWith("esc_"));
  const near = [id, ...tied(escalations)];
  // A patch brings its backtrack along, and the escalation that its own failure opened.
  const own = ties.filter((tie) => tie.reason === "PATCH_FAILED" || tie.recovery_id !== null);
  return [...new Set([...near, ...tied(near, own)])];
}

/** An override names no escalation. It answers the one that was open on its step, even if it was then rejected. */
function withOverridesTied(ties: Tie[]): Tie[] {
  const openOn = new Map<string | null, string | null>();
  return ties.map((tie) => {
    const { type, step_id, escalation_id } = tie;
    if (type === "escalation.opened" && step_id !== null && tie.reason !== "PATCH_FAILED")
      openOn.set(step_id, escalation_id);
    if (type === "escalation.resolved" && openOn.get(step_id) === escalation_id) openOn.delete(step_id);
    return tie.origin === "override" ? { ...tie, escalation_id: openOn.get(step_id) ?? null } : tie;
  });
}
