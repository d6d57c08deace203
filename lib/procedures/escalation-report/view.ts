import type { Escalation } from "../../core/escalation/escalation";
import type { Json, JsonObject } from "../../core/json";
import { isFinished, progressOf, toolNamed, type Run } from "../../core/run/state";
import { cutMark, excerpt, firstOf, withoutBlanks } from "../model/excerpt";

const SHOWN_ATTEMPTS = 8;
const SHOWN_STEPS = 8;

/** The record of an escalation as the model sees it, in about `room` characters. */
export function viewForReport(run: Run, escalation: Escalation, room: number): JsonObject {
  const { report, call } = escalation;
  const step = run.steps.get(escalation.step_id ?? "");
  const tool = call && toolNamed(run, call.tool);
  const { steps, unfinished } = progressOf(run.head);
  const sources = step?.dependencies ?? [];
  const done = sources.filter((id) => isFinished(run.steps.get(id)?.status ?? "pending"));
  const tools = run.catalog.present
    .filter(({ name }) => name !== call?.tool)
    .sort((left, right) => Number(right.effect === call?.effect) - Number(left.effect === call?.effect))
    .map(({ name, effect, description = null }) =>
      withoutBlanks({ name, effect, description: excerpt(description, 100) }),
    );
  return withoutBlanks({
    other_tools: tools.length > 0 ? excerpt(tools, room / 8) : null,
    run: withoutBlanks({
      goal: excerpt(report.original_goal, room / 12),
      risk_level: run.brief.risk_level,
      constraints: excerpt(run.brief.constraints, room / 12),
      steps_in_all: steps,
      steps_finished: steps - unfinished,
      steps_unfinished: unfinished,
    }),
    escalation: withoutBlanks({
      reason: escalation.reason,
      least_urgency: escalation.urgency,
      allowed_actions: escalation.allowed_actions,
      step: escalation.step_id,
      title: excerpt(escalation.step_title, 200),
      tool: tool?.name,
      effect: tool?.effect,
      idempotent: tool?.idempotent,
      compensate_with: tool?.compensate_with,
      args: call && excerpt(call.args, room / 10),
      done_before_it: firstOf(done, SHOWN_STEPS, "steps"),
      waiting_for_it: firstOf(step?.dependants ?? [], SHOWN_STEPS, "steps"),
      attempts_made: report.attempts_made,
      question: excerpt(escalation.question, room / 10),
      problem: report.history.length === 0 ? excerpt(report.last_error, room / 10) : null,
    }),
    attempts: viewAttempts(report.history, room / 2),
  });
}

/** The first attempt and the latest ones. */
function viewAttempts(history: Escalation["report"]["history"], room: number): Json[] {
  const hidden = Math.max(0, history.length - SHOWN_ATTEMPTS);
  const share = room / (history.length - hidden);
  const views: Json[] = history.toSpliced(1, hidden).map(({ status, error, effects, started_at, ended_at }) =>
    withoutBlanks({
      status,
      seconds: ended_at && Math.round((Date.parse(ended_at) - Date.parse(started_at)) / 100) / 10,
      error: excerpt(error && withoutBlanks(error), share * 0.7),
      effects: excerpt(effects, share * 0.3),
    }),
  );
  return hidden > 0 ? views.toSpliced(1, 0, cutMark(hidden, "attempts")) : views;
}
