import { pageOf } from "../../lib/contract/common";
import {
  grantedApprovalSchema,
  inForceQuery,
  standingApprovalBody,
  standingApprovalViewSchema,
  stopBody,
} from "../../lib/contract/controls";
import { stopSchema } from "../../lib/core/policy/stop";
import {
  grantStandingApproval,
  listStandingApprovals,
  revokeStandingApproval,
} from "../../lib/server/controls/standing-approvals";
import { liftStop, listStops, placeStop } from "../../lib/server/controls/stops";
import { DECIDERS, PEOPLE, REVIEWERS, route } from "../../lib/server/http/route";

export const controlRoutes = [
  route({
    method: "GET",
    path: "/stops",
    summary: "List stops, newest first",
    roles: PEOPLE,
    query: inForceQuery,
    response: pageOf(stopSchema),
    handle: ({ context, query }) => listStops(context, query),
  }),
  route({
    method: "POST",
    path: "/stops",
    summary: "Hold every run, or every call of one tool, until the stop is lifted",
    roles: DECIDERS,
    body: stopBody,
    status: 201,
    response: stopSchema,
    handle: ({ context, body }) => placeStop(context, body),
  }),
  route({
    method: "POST",
    path: "/stops/{id}/lift",
    summary: "Lift a stop",
    roles: DECIDERS,
    response: stopSchema,
    handle: ({ context, params }) => liftStop(context, params.id),
  }),
  route({
    method: "GET",
    path: "/standing-approvals",
    summary: "List standing approvals, newest first",
    roles: PEOPLE,
    query: inForceQuery,
    response: pageOf(standingApprovalViewSchema),
    handle: ({ context, query }) => listStandingApprovals(context, query),
  }),
  route({
    method: "POST",
    path: "/standing-approvals",
    summary: "Approve a tool's calls in advance, within limits, for one run or until a time",
    roles: REVIEWERS,
    body: standingApprovalBody,
    status: 201,
    response: grantedApprovalSchema,
    handle: ({ context, body }) => grantStandingApproval(context, body),
  }),
  route({
    method: "POST",
    path: "/standing-approvals/{id}/revoke",
    summary: "Revoke a standing approval. An operator may too, since it only makes calls ask again",
    roles: DECIDERS,
    response: standingApprovalViewSchema,
    handle: ({ context, params }) => revokeStandingApproval(context, params.id),
  }),
];
