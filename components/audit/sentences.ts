import type { Resolution } from "@/lib/core/escalation/escalation";
import { isJsonObject, type JsonObject } from "@/lib/core/json";
import type { DeadlineAction } from "@/lib/core/policy/routing";
import type { RunEventType } from "@/lib/core/run/events";
import { count, listOf } from "@/lib/core/text";
import { CHECK_STATUS, REASON } from "../ui/looks";
import { localTime } from "./days";
import type { DataOf, Entry } from "./entry";
import { PROCEDURES } from "./procedures";
import { OF_SYSTEM } from "./system-sentences";

const callOf = ({ tool }: { tool: string | null }): string => (tool === null ? "the run" : `the ${tool} call`);
const stepsOf = ({ step_ids }: { step_ids: string[] }): string =>
  step_ids.length === 0
    ? "the run"
    : listOf(
        step_ids.map((id) => `“${id}”`),
        3,
      );

const RESOLVED: Record<Resolution["action"], (call: string) => string> = {
  retry: (call) => `had ${call} tried again`,
  skip: (call) => `skipped ${call}`,
  provide_output: (call) => `supplied the result of ${call}`,
  accept: (call) => `accepted the result of ${call}`,
  approve: (call) => `approved ${call}`,
  reject: (call) => `rejected ${call}`,
  answer: () => "answered the agent's question",
  abort: (call) => `gave up on ${call}`,
  patched: (call) => `resolved the trouble with ${call} by a patch`,
  settled: (call) => `settled the trouble with ${call}`,
  run_ended: (call) => `closed the escalation about ${call}, as the run ended`,
};

/** At a dead end, these actions are not about the call. */
const RESOLVED_DEAD_END: Partial<typeof RESOLVED> = {
  approve: (call) => `approved a backtrack from ${call}`,
  answer: (call) => `told the agent how to go on from ${call}`,
  reject: (call) => `gave up the dead end at ${call}`,
};

const EFFECT_AS = { read: "only reading", write: "writing", financial: "moving money", delete: "deleting" };

const OVERDUE: Record<DeadlineAction, (route: DataOf<"patch.overdue" | "escalation.overdue">) => string> = {
  raise: ({ urgency }) => `raised its urgency to ${urgency.toLowerCase()}`,
  reroute: ({ queue }) => `moved it to the queue “${queue}”`,
  reject: () => "rejected it",
  abort: () => "aborted the run",
};

const OF_RUNS: { [Type in RunEventType]: (data: DataOf<Type>, content: JsonObject) => string } = {
  "run.created": ({ open, steps }) => (open ? "started an open run" : `started a run of ${count(steps, "step")}`),
  "run.paused": () => "paused the run",
  "run.resumed": () => "resumed the run",
  "run.succeeded": () => "finished the run",
  "run.aborted": () => "aborted the run",
  "run.imported": ({ calls }) => `imported a trace of ${count(calls, "call")}`,
  "run.tools_changed": (data) => `now offers ${count(data.count, "tool")}`,
  "run.tools_ruled": ({ tools, policy_version }) => {
    const ruled = tools.map(({ name, effect }) => `${name} as ${EFFECT_AS[effect]}`);
    return `applied version ${policy_version} of the policy${ruled.length > 0 ? `, which treats ${listOf(ruled, 3)}` : ""}`;
  },
  "run.context_added": (data) => `shared ${count(data.count, "message")}`,
  "run.guided": () => "gave the agent guidance",
  "run.hold_placed": () => "placed a legal hold on the run",
  "run.hold_lifted": () => "lifted the legal hold on the run",
  "run.erased": ({ cause }) =>
    `erased the run's content${cause === "retention" ? ", as its retention period had passed" : ""}`,
  "secret.revealed": (data) => {
    const step = data.step_id === undefined ? "the run" : `the step “${data.step_id}”`;
    const place = data.patch_id ? "a patch" : data.escalation_id ? "an escalation" : step;
    return `revealed ${count(data.count, "masked value")} in ${place}`;
  },
  "call.made": ({ tool }) => `asked to call ${tool}`,
  "call.joined": (data) => `asked again for ${callOf(data)}, which had gone to a person`,
  "call.repeated": (data) => `repeated ${callOf(data)}`,
  "step.approved": (data) => `cleared ${callOf(data)} to run`,
  "step.preapproved": (data) => `let ${callOf(data)} run under a reviewer's standing approval`,
  "step.branch_taken": ({ step_id, branch }) => `took the branch “${branch}” at “${step_id}”`,
  "attempt.started": (data) => `began attempt ${data.number} at ${callOf(data)}`,
  "attempt.succeeded": (data) => `reported that ${callOf(data)} succeeded`,
  "attempt.failed": (data) =>
    `${data.lapsed ? `heard no more of ${callOf(data)}` : `reported that ${callOf(data)} failed`}${data.outcome_known ? "" : "; it may have taken effect"}`,
  "attempt.interrupted": (data) => `told the agent to stop ${callOf(data)}`,
  "check.gated": (data) => {
    const output = `the result of ${callOf(data)}`;
    if (data.then === "held") return `held ${output}, which is in doubt`;
    if (data.then === "checking") return `asked the model to judge ${output}`;
    return data.status === "success" ? `found no fault in ${output}` : `let ${output} through, with a warning`;
  },
  "check.reported": (data) => `checked the whole run: ${CHECK_STATUS[data.overall_status].label.toLowerCase()}`,
  "dead_end.met": ({ step_id, trigger }) => `${trigger === "agent" ? "reported" : "found"} a dead end at “${step_id}”`,
  "dead_end.decided": ({ step_id, target_step_id, branch, automatic }) => {
    if (target_step_id === null)
      return automatic ? `found another way on from “${step_id}”` : `left the dead end at “${step_id}” to a person`;
    return `${automatic ? "chose" : "proposed"} to go back to “${target_step_id}” and take “${branch}”`;
  },
  "dead_end.closed": ({ step_id }) => `closed the dead end at “${step_id}” with no backtrack`,
  "dead_end.followed_up": ({ branch, outcome }) =>
    `noted that ${branch === null ? "the way on" : `the branch “${branch}”`} ${outcome === "succeeded" ? "worked" : "failed too"}`,
  "escalation.opened": (data) => `brought ${callOf(data)} to a person: ${REASON[data.reason].toLowerCase()}`,
  "escalation.claimed": (data) => `claimed the escalation about ${callOf(data)}`,
  "escalation.released": (data) => `released the escalation about ${callOf(data)}`,
  "escalation.assigned": (data, { assignee }) =>
    `assigned the escalation about ${callOf(data)} to ${isJsonObject(assignee) ? assignee.name : "a colleague"}`,
  "escalation.routed": (data) => `moved the escalation about ${callOf(data)} to the queue “${data.queue}”`,
  "escalation.snoozed": ({ until, ...data }) =>
    until === null
      ? `ended the snooze of the escalation about ${callOf(data)}`
      : `snoozed the escalation about ${callOf(data)} until ${localTime(until)}`,
  "escalation.commented": (data) => `commented on the escalation about ${callOf(data)}`,
  "escalation.overdue": (data) => `saw the deadline pass for ${callOf(data)}, and ${OVERDUE[data.action](data)}`,
  "escalation.reported": (data) => `added the model's report on ${callOf(data)}`,
  "escalation.resolved": (data) =>
    ((data.reason === "DEAD_END" && RESOLVED_DEAD_END[data.action]) || RESOLVED[data.action])(callOf(data)),
  "patch.requested": ({ origin, step_id, action }) => {
    const target = step_id === null ? "the plan" : `the step “${step_id}”`;
    if (origin === "revision") return "revised its own plan";
    if (origin === "backtrack") return `drew up a backtrack from ${target}`;
    return action ? `chose “${action.replace("_", " ")}” for ${target}` : `asked for a change to ${target}`;
  },
  "patch.questioned": () => "asked what was meant",
  "patch.clarified": (_, { answer }) =>
    typeof answer === "string" ? "said more, and had the patch drafted again" : "had the patch drafted again",
  "patch.proposed": (data) => `proposed a ${data.risk}-risk patch to ${stepsOf(data)}, which passed the validator`,
  "patch.overdue": (data) => `saw the deadline pass for a proposed patch, and ${OVERDUE[data.action](data)}`,
  "patch.failed": () => "could not draft a valid patch",
  "patch.went_stale": () => "changed the run under a proposed patch, which went stale",
  "patch.approved": (data) => `approved a ${data.risk}-risk patch to ${stepsOf(data)}`,
  "patch.applied": ({ plan_version }) => `applied the patch, making version ${plan_version} of the plan`,
  "patch.rejected": () => "rejected a patch",
  "model.tried": ({ number, valid, procedure = "" }) => {
    const task = PROCEDURES.get(procedure)?.task;
    return `asked the model${task ? ` ${task}` : ""}, and try ${number} ${valid ? "passed" : "was not usable"}`;
  },
};

const ALL = new Map<string, (data: never, content: JsonObject) => string>(Object.entries({ ...OF_RUNS, ...OF_SYSTEM }));

/** What the event's actor did, to follow their name. */
export function deedOf({ event: { type, data }, content }: Entry): string {
  return ALL.get(type)?.(data as never, isJsonObject(content) ? content : {}) ?? `recorded ${type}`;
}
