import type { ModelStatus } from "../../contract/model";
import type { Services } from "../services";

/** Asks nothing of the endpoint. */
export async function modelStatus({ database, settings: { model } }: Services): Promise<ModelStatus> {
  const [day] = await database.query<{ tries: number; valid: number; last_at: Date | null }>(
    `SELECT count(*)::int AS tries, count(*) FILTER (WHERE data->>'valid' = 'true')::int AS valid, max(at) AS last_at
     FROM audit_event WHERE type = 'model.tried' AND at > now() - interval '1 day'`,
  );
  return {
    model: model && {
      name: model.name,
      endpoint: new URL(model.baseUrl ?? "https://api.openai.com").origin,
      has_key: model.apiKey !== undefined,
      timeout_s: model.timeoutMs / 1000,
    },
    last_day: { tries: day?.tries ?? 0, valid: day?.valid ?? 0, last_at: day?.last_at?.toISOString() ?? null },
  };
}
