import { pageOf, waitQuery } from "../../lib/contract/common";
import {
  escalationsQuery,
  escalationViewSchema,
  resolveAnswerSchema,
  resolveBody,
} from "../../lib/contract/escalations";
import { changeClaim } from "../../lib/server/escalations/claim-escalation";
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
    handle: ({ context, params }) => changeClaim(context, params.id, "claim"),
  }),
  route({
    method: "POST",
    path: "/escalations/{id}/release",
    summary: "Give up a claim. A reviewer may release anyone's",
    roles: DECIDERS,
    response: escalationViewSchema,
    handle: ({ context, params }) => changeClaim(context, params.id, "release"),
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
];
