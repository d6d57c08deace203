import type { Directive, Task } from "../../core/run/directive";
import { directiveOf } from "../../core/run/hand-out";
import type { Run } from "../../core/run/state";
import type { Caller } from "../runs/locked-run";
import { readRun } from "../runs/store/load";

/** Of the tasks in an answer that is sent again, those that may still be carried out. */
export async function liveTasks(caller: Caller, runId: string, tasks: Task[]): Promise<{ run: Run; live: Task[] }> {
  const attempts = tasks.map((task) => task.attempt_id);
  const { run } = await readRun(caller.database, caller.actor, runId, { attempts });
  const live = tasks.filter(({ attempt_id }) => {
    const attempt = run.attempts.get(attempt_id);
    return attempt?.status === "running" && !attempt.interrupted;
  });
  return { run, live };
}

export async function repeatDirective(caller: Caller, runId: string, first: Directive): Promise<Directive> {
  const { run, live } = await liveTasks(caller, runId, first.tasks);
  return live.length === first.tasks.length ? first : directiveOf(run, live);
}
