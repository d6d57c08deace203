import type { Actor } from "../lib/core/actor";
import { planSchema } from "../lib/core/plan/plan";
import type { RunEvent, RunEventBody } from "../lib/core/run/events";
import { blankRun, evolve } from "../lib/core/run/evolve";
import { recordId } from "../lib/core/run/ids";
import { randomId } from "../lib/server/random-id";
import { storeNewRun } from "../lib/server/runs/create-run";
import type { Services } from "../lib/server/services";

const AGENT: Actor = { type: "agent", id: "long-runner", name: "long-runner", role: "agent" };

/**
 * Stores a finished run whose steps follow one another, each succeeding at its last attempt, and returns its id. It has
 * `2 + 2 * steps * attempts` events. They are written out here, since an agent would take minutes to cause them.
 */
export async function storeLongRun(services: Services, steps: number, attempts: number): Promise<string> {
  const id = randomId("run");
  const now = new Date();
  const events: RunEvent[] = [];
  const record = (body: RunEventBody): void => void events.push({ ...body, at: now.toISOString(), actor: AGENT });
  const plan = planSchema.parse({
    goal: `Copy ${steps} pages`,
    tools: [{ name: "copy", effect: "write", idempotent: true }],
    steps: Array.from({ length: steps }, (_, index) => ({
      id: `page_${index + 1}`,
      tool: "copy",
      args: { page: index + 1 },
      depends_on: index === 0 ? [] : [`page_${index}`],
    })),
  });

  record({ type: "run.created", data: { risk: "low", open: false, steps }, content: plan });
  for (const { id: step_id, args } of plan.steps) {
    for (let number = 1; number <= attempts; number++) {
      const about = { step_id, tool: "copy", attempt_id: recordId("att", id, events.length + 1) };
      const started = { ...about, number, idempotency_key: step_id, lease_s: 60 };
      record({ type: "attempt.started", data: started, content: { args } });
      record(
        number === attempts
          ? { type: "attempt.succeeded", data: { ...about, then: "succeeded" }, content: { output: args, effects: [] } }
          : {
              type: "attempt.failed",
              data: { ...about, kind: "server", lapsed: false, outcome_known: true, then: "pending", retry_at: null },
              content: { error: { message: "HTTP 503", kind: "server" }, effects: [] },
            },
      );
    }
  }
  record({ type: "run.succeeded", data: {} });

  const run = evolve(blankRun(id), events);
  await services.database.transaction((tx) => storeNewRun(tx, { ...services, actor: AGENT }, run, events, now));
  return id;
}
