import {
  approvePatchesBody,
  assignIncidentBody,
  bulkAnswerSchema,
  incidentBody,
  incidentPageSchema,
  incidentSchema,
  incidentsQuery,
  rejectPatchesBody,
  repeatedPatchesSchema,
  repeatPatchBody,
  resolveIncidentBody,
  snoozeIncidentBody,
} from "../../lib/contract/incidents";
import { checkedAssignment } from "../../lib/server/escalations/handle-escalation";
import { DECIDERS, PEOPLE, route } from "../../lib/server/http/route";
import { handleIncident, resolveIncident } from "../../lib/server/incidents/decide-incident";
import { approvePatches, rejectPatches } from "../../lib/server/incidents/decide-patches";
import { getIncident, listIncidents } from "../../lib/server/incidents/read-incidents";
import { repeatForIncident } from "../../lib/server/incidents/repeat-patch";

export const incidentRoutes = [
  route({
    method: "GET",
    path: "/incidents",
    summary: "List the unresolved escalations by cause, most urgent first, and then oldest",
    roles: PEOPLE,
    query: incidentsQuery,
    response: incidentPageSchema,
    handle: ({ context, query }) => listIncidents(context, query),
  }),
  route({
    method: "GET",
    path: "/incidents/{id}",
    summary: "Read an incident",
    roles: PEOPLE,
    response: incidentSchema,
    handle: ({ context, params }) => getIncident(context, params.id),
  }),
  route({
    method: "POST",
    path: "/incidents/{id}/resolve",
    summary: "Take one action on each of its escalations. `approve` needs the digest of each",
    roles: DECIDERS,
    body: resolveIncidentBody,
    response: bulkAnswerSchema,
    handle: ({ context, params, body }) => resolveIncident(context, params.id, body),
  }),
  route({
    method: "POST",
    path: "/incidents/{id}/claim",
    summary: "Claim each of its escalations",
    roles: DECIDERS,
    body: incidentBody,
    response: bulkAnswerSchema,
    handle: ({ context, params, body }) =>
      handleIncident(context, params.id, body.items, (escalationId) => ({ type: "claim", escalationId })),
  }),
  route({
    method: "POST",
    path: "/incidents/{id}/release",
    summary: "Release each of its escalations",
    roles: DECIDERS,
    body: incidentBody,
    response: bulkAnswerSchema,
    handle: ({ context, params, body }) =>
      handleIncident(context, params.id, body.items, (escalationId) => ({ type: "release", escalationId })),
  }),
  route({
    method: "POST",
    path: "/incidents/{id}/assign",
    summary: "Give each of its escalations to a person, a queue or both",
    roles: DECIDERS,
    body: assignIncidentBody,
    response: bulkAnswerSchema,
    handle: async ({ context, params, body }) => {
      const assignment = await checkedAssignment(context, body);
      return handleIncident(context, params.id, body.items, (escalationId) => ({
        type: "assign",
        escalationId,
        assignment,
      }));
    },
  }),
  route({
    method: "POST",
    path: "/incidents/{id}/snooze",
    summary: "Snooze or wake each of its escalations",
    roles: DECIDERS,
    body: snoozeIncidentBody,
    response: bulkAnswerSchema,
    handle: ({ context, params, body: { items, until } }) =>
      handleIncident(context, params.id, items, (escalationId) => ({ type: "snooze", escalationId, until })),
  }),
  route({
    method: "POST",
    path: "/incidents/{id}/overrides",
    summary: "Propose to each of its runs the change that one patch makes",
    roles: DECIDERS,
    body: repeatPatchBody,
    response: repeatedPatchesSchema,
    handle: ({ context, params, body }) => repeatForIncident(context, params.id, body),
  }),
  route({
    method: "POST",
    path: "/patches/approve",
    summary: "Approve many patches, each by its digest",
    roles: DECIDERS,
    body: approvePatchesBody,
    response: bulkAnswerSchema,
    handle: ({ context, body }) => approvePatches(context, body),
  }),
  route({
    method: "POST",
    path: "/patches/reject",
    summary: "Reject or withdraw many patches",
    roles: DECIDERS,
    body: rejectPatchesBody,
    response: bulkAnswerSchema,
    handle: ({ context, body }) => rejectPatches(context, body),
  }),
];
