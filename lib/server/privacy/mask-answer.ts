import type { AuditPage } from "../../contract/audit";
import type { AuditEvent } from "../../core/audit/event";
import { isJsonObject, mapJson, type Json, type JsonObject } from "../../core/json";
import { runIdOf } from "../../core/run/ids";
import type { Database } from "../database/database";
import { readSecrets } from "./run-secrets";

type Change = (part: Json, runId: string, tool?: string) => Json;

/**
 * An answer as a person may read it. Each part that belongs to a run is masked by that run's secrets. The rest, such
 * as the policy or a key that was just made, holds nothing of an agent's.
 */
export async function maskAnswer(db: Database, answer: unknown, params: Record<string, string>): Promise<unknown> {
  const runIds = new Set<string>();
  const runOfPath = asRunId(params.id ?? params.stream);
  mapParts(answer as Json, runOfPath, (part, runId) => {
    runIds.add(runId);
    return part;
  });
  if (runIds.size === 0) return answer;
  const secretsOf = await readSecrets(db.direct, [...runIds]);
  return mapParts(answer as Json, runOfPath, (part, runId, tool) => secretsOf(runId).mask(part, tool));
}

function mapParts(answer: Json, runOfPath: string | null, change: Change): Json {
  if (isJsonObject(answer) && answer.contents) return mapHistory(answer as unknown as AuditPage, change);
  // A list under one run's path can hold other runs' items, as precedents do.
  const items = isJsonObject(answer) && Array.isArray(answer.data) ? answer.data : undefined;
  if (runOfPath !== null && !items?.some(runNamedBy)) return change(answer, runOfPath);
  return mapJson(answer, (part) => {
    const runId = runNamedBy(part);
    return runId === null ? undefined : change(part, runId);
  });
}

/** A page of the history has its blobs and goals beside the events that say whose they are. */
function mapHistory(page: AuditPage, change: Change): Json {
  const contents = { ...page.contents };
  for (const event of page.data) {
    const hash = event.data.content_hash as string;
    const content = page.contents?.[hash];
    if (content !== undefined && asRunId(event.stream)) contents[hash] = change(content, event.stream, toolOf(event));
  }
  const goals = Object.entries(page.goals ?? {}).map(([runId, goal]) => [runId, change(goal, runId)] as const);
  return { ...page, contents, goals: Object.fromEntries(goals) } as unknown as JsonObject;
}

export function toolOf({ data }: AuditEvent): string | undefined {
  return typeof data.tool === "string" ? data.tool : undefined;
}

function runNamedBy(part: Json): string | null {
  return isJsonObject(part) ? (asRunId(part.run_id) ?? asRunId(part.id)) : null;
}

function asRunId(id: Json | undefined): string | null {
  if (typeof id !== "string") return null;
  return id.startsWith("run_") ? id : runIdOf(id);
}
