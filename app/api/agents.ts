import {
  callBody,
  contextAnswerSchema,
  contextBody,
  deadEndBody,
  finishBody,
  heartbeatAnswerSchema,
  nextBody,
  questionBody,
  resultAnswerSchema,
  resultBody,
  revisionBody,
  toolsBody,
} from "../../lib/contract/agents";
import { escalationViewSchema } from "../../lib/contract/escalations";
import { patchViewSchema } from "../../lib/contract/patches";
import { runViewSchema } from "../../lib/contract/runs";
import { recoverySchema } from "../../lib/core/dead-end/recovery";
import { faultsInReadableParts } from "../../lib/core/plan/explain";
import { planSchema } from "../../lib/core/plan/plan";
import { callAnswerSchema, directiveSchema } from "../../lib/core/run/directive";
import { heartbeat } from "../../lib/server/agent-work/heartbeat";
import { repeatDirective } from "../../lib/server/agent-work/live-tasks";
import { makeCall, repeatCallAnswer } from "../../lib/server/agent-work/make-call";
import { nextDirective } from "../../lib/server/agent-work/next-directive";
import { reportResult } from "../../lib/server/agent-work/report-result";
import { reportDeadEnd } from "../../lib/server/dead-ends/report-dead-end";
import { askQuestion } from "../../lib/server/escalations/ask-question";
import { AGENTS, route } from "../../lib/server/http/route";
import { revisePlan } from "../../lib/server/patches/request-patch";
import { addContext, changeRun } from "../../lib/server/runs/change-run";
import { createRun } from "../../lib/server/runs/create-run";
import { runOf } from "../../lib/server/runs/locked-run";

export const agentRoutes = [
  route({
    method: "POST",
    path: "/runs",
    summary: "Create a run. With a known `external_id`, return that run, with 200",
    roles: AGENTS,
    body: planSchema,
    response: runViewSchema,
    status: [201, 200],
    atomic: true,
    handle: ({ context, body }) => createRun(context, body),
    explain: (raw, { settings }) => faultsInReadableParts(raw, settings.limits.steps),
    runId: (run) => run.id,
  }),
  route({
    method: "POST",
    path: "/runs/{id}/next",
    summary: "Ask what to do next, and wait for it",
    roles: AGENTS,
    body: nextBody,
    response: directiveSchema,
    atomic: true,
    handle: ({ context, params, body }) => nextDirective(context, params.id, body),
    replay: (first, { context, params }) => repeatDirective(context, params.id, first),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/calls",
    summary: "Ask to make a call in an open run, and wait for the answer",
    roles: AGENTS,
    body: callBody,
    response: callAnswerSchema,
    atomic: true,
    handle: ({ context, params, body }) => makeCall(context, params.id, body),
    replay: (first, { context, params }) => repeatCallAnswer(context, params.id, first),
  }),
  route({
    method: "POST",
    path: "/attempts/{id}/result",
    summary: "Report how an attempt ended",
    roles: AGENTS,
    body: resultBody,
    response: resultAnswerSchema,
    atomic: true,
    handle: ({ context, params, body }) => reportResult(context, params.id, body),
    replay: async (first, { context, params }) => ({
      ...first,
      next: first.next && (await repeatDirective(context, runOf("attempt", params.id), first.next)),
    }),
    runId: (_, { params }) => runOf("attempt", params.id),
  }),
  route({
    method: "POST",
    path: "/attempts/{id}/heartbeat",
    summary: "Renew an attempt's lease, and learn whether to stop it",
    roles: AGENTS,
    response: heartbeatAnswerSchema,
    handle: ({ context, params }) => heartbeat(context, params.id),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/revisions",
    summary: "Change steps that have not run. The patch is `applied`, or `proposed` if it needs a person",
    roles: AGENTS,
    body: revisionBody,
    response: patchViewSchema,
    status: 201,
    handle: ({ context, params, body }) => revisePlan(context, params.id, body.operations),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/context",
    summary: "Add to the conversation that people and prompts see",
    roles: AGENTS,
    body: contextBody,
    response: contextAnswerSchema,
    handle: ({ context, params, body }) => addContext(context, params.id, body.messages),
  }),
  route({
    method: "PUT",
    path: "/runs/{id}/tools",
    summary: "Replace the catalog. No tool may become weaker",
    roles: AGENTS,
    body: toolsBody,
    response: runViewSchema,
    handle: ({ context, params, body }) => changeRun(context, params.id, { type: "change_tools", tools: body.tools }),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/questions",
    summary: "Ask a person. Wait for the answer at GET /escalations/{id}",
    roles: AGENTS,
    body: questionBody,
    response: escalationViewSchema,
    status: 201,
    handle: ({ context, params, body }) => askQuestion(context, params.id, body),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/dead-end",
    summary: "Say that no action is left at a step. Wait for the way out at GET /backtracks/{id}, or ask for `next`",
    roles: AGENTS,
    body: deadEndBody,
    response: recoverySchema,
    handle: ({ context, params, body }) => reportDeadEnd(context, params.id, body),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/finish",
    summary: "End an open run",
    roles: AGENTS,
    body: finishBody,
    response: runViewSchema,
    handle: ({ context, params, body }) => changeRun(context, params.id, { type: "finish", output: body.output }),
  }),
];
