import { pageOf, pageQuery } from "../../lib/contract/common";
import { colleagueSchema, queueViewSchema, savedViewBody, savedViewSchema } from "../../lib/contract/team";
import { DECIDERS, PEOPLE, route } from "../../lib/server/http/route";
import { listColleagues, listQueues } from "../../lib/server/team/directory";
import { listViews, removeView, saveView } from "../../lib/server/team/saved-views";

export const teamRoutes = [
  route({
    method: "GET",
    path: "/people",
    summary: "List people, to assign to or to filter by",
    roles: PEOPLE,
    query: pageQuery,
    response: pageOf(colleagueSchema),
    handle: ({ context, query }) => listColleagues(context.database, query),
  }),
  route({
    method: "GET",
    path: "/queues",
    summary: "List the queues, with how much waits in each",
    roles: PEOPLE,
    response: pageOf(queueViewSchema),
    handle: ({ context }) => listQueues(context.database),
  }),
  route({
    method: "GET",
    path: "/views",
    summary: "List your saved views, and the shared ones",
    roles: PEOPLE,
    query: pageQuery,
    response: pageOf(savedViewSchema),
    handle: ({ context, query }) => listViews(context, query),
  }),
  route({
    method: "POST",
    path: "/views",
    summary: "Save a page's filters under a name",
    roles: DECIDERS,
    body: savedViewBody,
    status: 201,
    response: savedViewSchema,
    handle: ({ context, body }) => saveView(context, body),
  }),
  route({
    method: "POST",
    path: "/views/{id}/remove",
    summary: "Remove a saved view",
    roles: DECIDERS,
    response: savedViewSchema,
    handle: ({ context, params }) => removeView(context, params.id),
  }),
];
