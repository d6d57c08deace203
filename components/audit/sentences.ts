import type { AuditEvent } from "@/lib/core/audit/event";
import type { Resolution } from "@/lib/core/escalation/escalation";
import { isJsonObject, type JsonObject } from "@/lib/core/json";
import type { RunEventType } from "@/lib/core/run/events";
import { count, listOf } from "@/lib/core/text";
import { CHECK_STATUS, REASON } from "../ui/looks";
import type { DataOf, Entry } from "./entry";

/** The kinds of event that the history can be narrowed to, as the API's `type` filter takes them. */
export const KINDS = {
  "": {
    label: "Decisions",
    types:
      "escalation.resolved,patch.requested,patch.clarified,patch.approved,patch.rejected,run.paused,run.resumed,run.aborted,policy.*,user.role_changed",
  },
  approvals: { label: "Approvals", types: "patch.approved,step.approved" },
  escalations: { label: "Escalations", types: "escalation.*" },
  checks: { label: "Checks and imports", types: "check.*,run.imported" },
  dead_ends: { label: "Dead ends", types: "dead_end.*" },
  patches: { label: "Patches", types: "patch.*" },
  model: { label: "The model's tries", types: "model.*" },
  access: { label: "People, keys and policy", types: "user.*,agent.*,credential.*,policy.*" },
  all: { label: "All events", types: "" },
};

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

const OF_RUNS: { [Type in RunEventType]: (data: DataOf<Type>) => string } = {
  "run.created": ({ open, steps }) => (open ? "started an open run" : `started a run of ${count(steps, "step")}`),
  "run.paused": () => "paused the run",
  "run.resumed": () => "resumed the run",
  "run.succeeded": () => "finished the run",
  "run.aborted": () => "aborted the run",
  "run.imported": ({ calls }) => `imported a trace of ${count(calls, "call")}`,
  "run.tools_changed": (data) => `now offers ${count(data.count, "tool")}`,
  "run.context_added": (data) => `shared ${count(data.count, "message")}`,
  "run.guided": () => "gave the agent guidance",
  "call.made": ({ tool }) => `asked to call ${tool}`,
  "call.joined": (data) => `asked again for ${callOf(data)}, which had gone to a person`,
  "call.repeated": (data) => `repeated ${callOf(data)}`,
  "step.approved": (data) => `cleared ${callOf(data)} to run`,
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
  "patch.clarified": () => "had the patch drafted again",
  "patch.proposed": (data) => `proposed a ${data.risk}-risk patch to ${stepsOf(data)}, which passed the validator`,
  "patch.failed": () => "could not draft a valid patch",
  "patch.went_stale": () => "changed the run under a proposed patch, which went stale",
  "patch.approved": (data) => `approved a ${data.risk}-risk patch to ${stepsOf(data)}`,
  "patch.applied": ({ plan_version }) => `applied the patch, making version ${plan_version} of the plan`,
  "patch.rejected": () => "rejected a patch",
  "model.tried": ({ number, valid }) => `asked the model, and try ${number} ${valid ? "passed" : "was not usable"}`,
};

const credentialOf = ({ kind }: JsonObject): string =>
  kind === "sign_in_link" ? "a sign-in link" : kind === "agent_key" ? "an agent key" : "an API token";

const OF_SYSTEM: Record<string, (data: JsonObject) => string> = {
  "user.added": ({ email, role }) => `added ${email} as ${role}`,
  "user.role_changed": ({ email, role, previous_role }) =>
    `changed the role of ${email} from ${previous_role} to ${role}`,
  "user.signed_in": () => "signed in",
  "user.password_set": () => "set their password",
  "agent.added": ({ name }) => `added the agent ${name}`,
  "credential.issued": (data) => `issued ${credentialOf(data)}`,
  "credential.revoked": (data) => `revoked ${credentialOf(data)}`,
  "policy.changed": ({ two_person_rule }) =>
    `changed the policy; the two-person rule is ${two_person_rule ? "on" : "off"}`,
};

const ALL = new Map<string, (data: never) => string>(Object.entries({ ...OF_RUNS, ...OF_SYSTEM }));

/** What the event's actor did, to follow their name. */
export function deedOf({ type, data }: AuditEvent): string {
  return ALL.get(type)?.(data as never) ?? `recorded ${type}`;
}

/** The words that went with it: what was typed, noted, asked or reported. */
export function wordsOf({ content }: Entry): string | undefined {
  if (!isJsonObject(content)) return undefined;
  const { instruction, note, answer, question, problem, summary, text, reason, lessons_from_dead_end, error } = content;
  const typed = typeof answer === "boolean" ? (answer ? "Yes" : "No") : answer;
  const candidates = [
    instruction,
    typed,
    note,
    question,
    problem,
    summary,
    text,
    reason,
    lessons_from_dead_end,
    isJsonObject(error) ? error.message : null,
  ];
  return candidates.find((words) => typeof words === "string");
}
