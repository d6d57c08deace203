import { noteBody, pageOf, pageQuery, waitQuery } from "../../lib/contract/common";
import { revealBody, revealedSchema } from "../../lib/contract/privacy";
import {
  changesQuery,
  messageViewSchema,
  patchedPlanSchema,
  runChangesSchema,
  runsQuery,
  runSummarySchema,
  runViewSchema,
  stepDetailSchema,
  suggestionsQuery,
  suggestionsSchema,
} from "../../lib/contract/runs";
import { checkReportSchema } from "../../lib/core/check/report";
import { recoverySchema } from "../../lib/core/dead-end/recovery";
import { checkWholeRun } from "../../lib/server/checks/check-run";
import { getRecovery } from "../../lib/server/dead-ends/report-dead-end";
import { ADMINS, DECIDERS, PEOPLE, PEOPLE_AND_AGENTS, route } from "../../lib/server/http/route";
import { eraseOnRequest } from "../../lib/server/privacy/erase-run";
import { revealSecrets } from "../../lib/server/privacy/reveal";
import { readRunSecrets } from "../../lib/server/privacy/run-secrets";
import { changeRun } from "../../lib/server/runs/change-run";
import { getChanges } from "../../lib/server/runs/read-changes";
import { getPlan, getRun, getStep, getSuggestions, listContext, listRuns } from "../../lib/server/runs/read-runs";

const STEERING = {
  pause: "Hand nothing more out, until the run is resumed",
  resume: "Let a paused run go on",
  abort: "End the run, close its items, and ask its agent to stop",
};

export const runRoutes = [
  route({
    method: "GET",
    path: "/runs",
    summary: "List runs, newest first. An agent sees its own",
    roles: PEOPLE_AND_AGENTS,
    query: runsQuery,
    response: pageOf(runSummarySchema),
    handle: ({ context, query }) => listRuns(context, query),
  }),
  route({
    method: "GET",
    path: "/runs/{id}",
    summary: "Read a run with its plan",
    roles: PEOPLE_AND_AGENTS,
    response: runViewSchema,
    handle: ({ context, params }) => getRun(context, params.id),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/changes",
    summary: "Follow a run: what has changed since the last answer, without the steps' outputs",
    roles: PEOPLE_AND_AGENTS,
    query: changesQuery,
    response: runChangesSchema,
    handle: ({ context, params, query }) => getChanges(context, params.id, query.since),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/plan",
    summary: "Read the plan as patched, in the form that starts a new run",
    roles: PEOPLE_AND_AGENTS,
    response: patchedPlanSchema,
    handle: ({ context, params }) => getPlan(context, params.id),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/steps/{step_id}",
    summary: "Read a step with its resolved call and its attempts",
    roles: PEOPLE_AND_AGENTS,
    response: stepDetailSchema,
    handle: ({ context, params }) => getStep(context, params.id, params.step_id),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/context",
    summary: "Read the run's conversation, oldest first",
    roles: PEOPLE_AND_AGENTS,
    query: pageQuery,
    response: pageOf(messageViewSchema),
    handle: ({ context, params, query }) => listContext(context, params.id, query),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/suggestions",
    summary: "Suggest sentences that give a valid patch. In a plan of over 500 steps, only where a step is stuck",
    roles: PEOPLE,
    query: suggestionsQuery,
    response: suggestionsSchema,
    handle: ({ context, params, query }) => getSuggestions(context, params.id, query.step_id),
  }),
  route({
    method: "GET",
    path: "/backtracks/{id}",
    summary: "Read the recovery from a dead end, or wait while the model or a person decides it",
    roles: PEOPLE_AND_AGENTS,
    query: waitQuery,
    response: recoverySchema,
    handle: ({ context, params, query }) => getRecovery(context, params.id, query.wait_s),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/check",
    summary: "Check the whole run for silent failures. Findings that nobody has seen open an escalation",
    roles: DECIDERS,
    response: checkReportSchema,
    async handle({ context, params }) {
      const onRun = { ...context, secrets: await readRunSecrets(context.database, params.id) };
      return checkWholeRun(onRun, params.id);
    },
  }),
  route({
    method: "POST",
    path: "/runs/{id}/reveal",
    summary: "Read what is masked in one step, escalation or patch. The audit log records it",
    roles: DECIDERS,
    body: revealBody,
    response: revealedSchema,
    secret: true,
    handle: ({ context, params, body }) => revealSecrets(context, params.id, body),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/erase",
    summary: "Erase the content of a run that has ended, for good. Its events remain",
    roles: ADMINS,
    response: runSummarySchema,
    handle: ({ context, params }) => eraseOnRequest(context, params.id),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/hold",
    summary: "Place a legal hold, under which the run cannot be erased",
    roles: ADMINS,
    body: noteBody,
    response: runViewSchema,
    handle: ({ context, params, body }) =>
      changeRun(context, params.id, { type: "place_hold", note: body.note ?? null }),
  }),
  route({
    method: "POST",
    path: "/runs/{id}/hold/lift",
    summary: "Lift the run's legal hold",
    roles: ADMINS,
    body: noteBody,
    response: runViewSchema,
    handle: ({ context, params, body }) =>
      changeRun(context, params.id, { type: "lift_hold", note: body.note ?? null }),
  }),
  ...(["pause", "resume", "abort"] as const).map((type) =>
    route({
      method: "POST",
      path: `/runs/{id}/${type}`,
      summary: STEERING[type],
      roles: DECIDERS,
      body: noteBody,
      response: runViewSchema,
      handle: ({ context, params, body }) => changeRun(context, params.id, { type, note: body.note ?? null }),
    }),
  ),
];
