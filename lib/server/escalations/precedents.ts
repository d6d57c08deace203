import type { Page } from "../../contract/common";
import type { Precedent } from "../../contract/incidents";
import { SYSTEM } from "../../core/actor";
import type { Escalation } from "../../core/escalation/escalation";
import { parseJson, stableJson } from "../../core/json";
import type { Patch } from "../../core/patch/patch";
import type { RunStatus } from "../../core/run/directive";
import { get } from "../../core/run/lookup";
import type { Queryable } from "../database/database";
import type { Context } from "../http/route";
import { runOf } from "../runs/locked-run";
import { readRun } from "../runs/store/load";

const RESOLUTIONS = 200;
const MOST_PRECEDENTS = 5;
/** Records past this size are left out, or opening an item could read gigabytes. */
const LARGEST_RECORD = 500_000;

interface Past {
  escalation: Escalation;
  runId: string;
  runStatus: RunStatus;
}

/** How people resolved this cause before, the latest way first. */
export async function listPrecedents({ database, actor }: Context, id: string): Promise<Page<Precedent>> {
  const { run } = await readRun(database, actor, runOf("escalation", id), { escalations: [id] });
  const current = get(run, "escalations", id);
  const history = await resolvedLike(database, current);
  const patches = await patchesOf(database, history);
  const ways = new Map<string, Precedent>();
  for (const past of history) {
    const found = precedentOf(past, patches.get(past.escalation.resolution?.patch_id ?? ""), current);
    if (!found) continue;
    const way = stableJson([
      found.action,
      found.patch?.instruction ?? found.patch?.summary,
      found.output,
      found.answer,
    ]);
    const precedent = ways.get(way) ?? found;
    ways.set(way, precedent);
    precedent.times++;
    precedent.outcomes[
      past.runStatus === "succeeded" || past.runStatus === "aborted" ? past.runStatus : "unfinished"
    ]++;
  }
  return { data: [...ways.values()].slice(0, MOST_PRECEDENTS), next_cursor: null };
}

async function resolvedLike(db: Queryable, { id, fingerprint }: Escalation): Promise<Past[]> {
  const rows = await db.query<{ state: string; run_id: string; status: RunStatus }>(
    `SELECT state, run_id, (SELECT status FROM run WHERE run.id = run_id) AS status FROM escalation
     WHERE fingerprint = $1 AND resolved_at IS NOT NULL AND id <> $2 AND octet_length(state) < ${LARGEST_RECORD}
     ORDER BY resolved_at DESC LIMIT ${RESOLUTIONS}`,
    [fingerprint, id],
  );
  return rows.map(({ state, run_id, status }) => ({ escalation: parseJson(state), runId: run_id, runStatus: status }));
}

async function patchesOf(db: Queryable, history: Past[]): Promise<Map<string, Patch>> {
  const wanted = history.filter(
    ({ escalation: { resolution } }) => resolution?.action === "patched" || resolution?.action === "provide_output",
  );
  if (wanted.length === 0) return new Map();
  const rows = await db.query<{ id: string; state: string }>(
    `SELECT id, state FROM patch JOIN unnest($1::text[], $2::text[]) AS wanted (run_id, id) USING (run_id, id)
     WHERE octet_length(state) < ${LARGEST_RECORD}`,
    [wanted.map(({ runId }) => runId), wanted.map(({ escalation }) => escalation.resolution?.patch_id ?? "")],
  );
  return new Map(rows.map(({ id, state }) => [id, parseJson<Patch>(state)]));
}

/** Null unless a person chose it. */
function precedentOf({ escalation, runId }: Past, patch: Patch | undefined, current: Escalation): Precedent | null {
  if (!escalation.resolution) return null;
  const { action, by, at, note } = escalation.resolution;
  if (action === "settled" || action === "run_ended" || by.id === SYSTEM.id) return null;
  const tally = { times: 0, outcomes: { succeeded: 0, aborted: 0, unfinished: 0 } };
  const common = { escalation_id: escalation.id, run_id: runId, action, by, at, note, patch: null, ...tally };
  if (action === "patched") {
    if (patch?.origin !== "override") return null;
    const { id, instruction, override_summary: summary, authors } = patch;
    return { ...common, by: authors[0] ?? by, patch: { id, instruction, summary }, reusable: true };
  }
  const reusable = current.allowed_actions.includes(action);
  if (action === "answer") return { ...common, answer: escalation.answer, reusable };
  if (action !== "provide_output") return { ...common, reusable };
  const output = patch?.patch_operations.find((operation) => operation.operation === "SET_OUTPUT")?.output;
  return output === undefined ? null : { ...common, output, reusable };
}
