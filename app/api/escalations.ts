import { pageOf, waitQuery } from "../../lib/contract/common";
import {
  assignFields,
  commentBody,
  escalationsQuery,
  escalationViewSchema,
  resolveAnswerSchema,
  resolveBody,
  snoozeBody,
} from "../../lib/contract/escalations";
import { precedentSchema } from "../../lib/contract/incidents";
import { checkedAssignment, handleEscalation } from "../../lib/server/escalations/handle-escalation";
import { listPrecedents } from "../../lib/server/escalations/precedents";
import { getEscalation, listEscalations } from "../../lib/server/escalations/read-escalations";
import { resolveEscalation } from "../../lib/server/escalations/resolve-escalation";
import { DECIDERS, PEOPLE, PEOPLE_AND_AGENTS, route } from "../../lib/server/http/route";

export const escalationRoutes = [
  route({
    method: "GET",
    path: "/escalations",
    summary: "List escalations, most urgent first, and then oldest",
    roles: PEOPLE,
    query: escalationsQuery,
    response: pageOf(escalationViewSchema),
    handle: ({ context, query }) => listEscalations(context, query),
  }),
  route({
    method: "GET",
    path: "/escalations/{id}",
    summary: "Read an escalation, or wait for it to be resolved",
    roles: PEOPLE_AND_AGENTS,
    query: waitQuery,
    response: escalationViewSchema,
    handle: ({ context, params, query }) => getEscalation(context, params.id, query.wait_s),
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/claim",
    summary: "Take an escalation, so that nobody else decides it",
    roles: DECIDERS,
    response: escalationViewSchema,
    handle: ({ context, params }) => handleEscalation(context, { type: "claim", escalationId: params.id }),
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/release",
    summary: "Give up a claim. A reviewer may release anyone's",
    roles: DECIDERS,
    response: escalationViewSchema,
    handle: ({ context, params }) => handleEscalation(context, { type: "release", escalationId: params.id }),
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/resolve",
    summary: "Take one of the allowed actions. One that needs a reviewer gives a proposed patch",
    roles: DECIDERS,
    body: resolveBody,
    response: resolveAnswerSchema,
    handle: ({ context, params, body }) => resolveEscalation(context, params.id, body),
    runId: ({ escalation }) => escalation.run_id,
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/assign",
    summary: "Give an escalation to a person, a queue or both",
    roles: DECIDERS,
    body: assignFields,
    response: escalationViewSchema,
    handle: async ({ context, params, body }) =>
      handleEscalation(context, {
        type: "assign",
        escalationId: params.id,
        assignment: await checkedAssignment(context, body),
      }),
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/snooze",
    summary: "Put an escalation aside until a time, or wake it. Its deadline still runs",
    roles: DECIDERS,
    body: snoozeBody,
    response: escalationViewSchema,
    handle: ({ context, params, body }) =>
      handleEscalation(context, { type: "snooze", escalationId: params.id, until: body.until }),
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/comments",
    summary: "Comment, for other people. The agent does not see it",
    roles: DECIDERS,
    body: commentBody,
    response: escalationViewSchema,
    handle: ({ context, params, body }) =>
      handleEscalation(context, { type: "comment", escalationId: params.id, text: body.text }),
  }),
  route({
    method: "GET",
    path: "/escalations/{id}/precedents",
    summary: "See how people resolved this cause before, and what became of the runs",
    roles: PEOPLE,
    response: pageOf(precedentSchema),
    handle: ({ context, params }) => listPrecedents(context, params.id),
  }),
];
