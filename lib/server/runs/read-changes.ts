import type { RunChanges, StepView } from "../../contract/runs";
import { isFinding } from "../../core/check/report";
import { changedSteps, type Happening } from "./changed-steps";
import type { Caller } from "./locked-run";
import { readRun } from "./store/load";
import { runSummary, runView, stepView } from "./views";

/** Past this many events, the whole run is the shorter answer. */
const MOST_EVENTS = 2000;

export async function getChanges({ database, actor }: Caller, runId: string, since: number): Promise<RunChanges> {
  const events =
    since === 0
      ? []
      : await database.query<Happening>(
          "SELECT type, data FROM audit_event WHERE stream = $1 AND seq > $2::int ORDER BY seq LIMIT $3::int",
          [runId, since, MOST_EVENTS],
        );
  const ids = since > 0 && events.length < MOST_EVENTS ? changedSteps(events) : null;
  if (ids !== null) {
    const { run, lastSeenAt } = await readRun(database, actor, runId, { steps: ids });
    // The run may have moved on since its events were read. The next answer starts from them, so nothing is missed.
    const seq = since + events.length;
    if (seq <= run.head.seq && (run.head.ended === null || since === run.head.seq)) {
      const changed = [...run.steps.values()].sort((left, right) => left.position - right.position);
      const steps = changed.map((step) => light(stepView(run, step)));
      return { seq, whole: false, run: { ...runSummary(run, lastSeenAt), steps } };
    }
  }
  const { run, lastSeenAt } = await readRun(database, actor, runId, { plan: true });
  const view = runView(run, lastSeenAt);
  return { seq: run.head.seq, whole: true, run: { ...view, steps: view.steps.map(light) } };
}

/** A finding points into its output, so that one stays. */
function light(step: StepView): StepView {
  return step.verdict && isFinding(step.verdict) ? step : { ...step, output: null };
}
