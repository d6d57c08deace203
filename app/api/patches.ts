import { pageOf, waitQuery } from "../../lib/contract/common";
import {
  approveBody,
  clarifyBody,
  overrideBody,
  patchesQuery,
  patchSummarySchema,
  patchViewSchema,
  rejectBody,
} from "../../lib/contract/patches";
import { DECIDERS, PEOPLE, PEOPLE_AND_AGENTS, route } from "../../lib/server/http/route";
import { approvePatch, changePatch } from "../../lib/server/patches/decide-patch";
import { getPatch, listPatches } from "../../lib/server/patches/read-patches";
import { requestOverride } from "../../lib/server/patches/request-patch";

export const patchRoutes = [
  route({
    method: "POST",
    path: "/runs/{id}/overrides",
    summary: "Ask for a change to the plan, in a sentence or as operations",
    roles: DECIDERS,
    body: overrideBody,
    response: patchViewSchema,
    status: 201,
    handle: ({ context, params, body }) => requestOverride(context, params.id, body),
  }),
  route({
    method: "GET",
    path: "/patches",
    summary: "List patches, newest first",
    roles: PEOPLE,
    query: patchesQuery,
    response: pageOf(patchSummarySchema),
    handle: ({ context, query }) => listPatches(context, query),
  }),
  route({
    method: "GET",
    path: "/patches/{id}",
    summary: "Read a patch, or wait while it is drafted",
    roles: PEOPLE_AND_AGENTS,
    query: waitQuery,
    response: patchViewSchema,
    handle: ({ context, params, query }) => getPatch(context, params.id, query.wait_s),
  }),
  route({
    method: "POST",
    path: "/patches/{id}/clarify",
    summary: "Answer the patch's question, or refine it",
    roles: DECIDERS,
    body: clarifyBody,
    response: patchViewSchema,
    handle: ({ context, params, body }) => changePatch(context, { type: "clarify", patchId: params.id, ...body }),
  }),
  route({
    method: "POST",
    path: "/patches/{id}/refresh",
    summary: "Propose a stale patch again as things stand now, or draft a failed one again",
    roles: DECIDERS,
    response: patchViewSchema,
    handle: ({ context, params }) => changePatch(context, { type: "refresh", patchId: params.id }),
  }),
  route({
    method: "POST",
    path: "/patches/{id}/approve",
    summary: "Approve and apply the patch that the digest names",
    roles: DECIDERS,
    body: approveBody,
    response: patchViewSchema,
    handle: ({ context, params, body }) => approvePatch(context, params.id, body),
  }),
  route({
    method: "POST",
    path: "/patches/{id}/reject",
    summary: "Reject or withdraw an open patch, which ends its hold",
    roles: DECIDERS,
    body: rejectBody,
    response: patchViewSchema,
    handle: ({ context, params, body }) => changePatch(context, { type: "reject", patchId: params.id, ...body }),
  }),
];
