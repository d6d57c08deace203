import { frameQuery, frameSchema, positionQuery, timelineSchema } from "../../lib/contract/replay";
import { stepDetailSchema } from "../../lib/contract/runs";
import { PEOPLE, route } from "../../lib/server/http/route";
import { readTimeline, replayRun, replayStep } from "../../lib/server/replay/replay-run";

export const replayRoutes = [
  route({
    method: "GET",
    path: "/runs/{id}/timeline",
    summary: "See how long a run's record is, and where its key moments are",
    roles: PEOPLE,
    response: timelineSchema,
    handle: ({ params, context }) => readTimeline(context, params.id),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/replay",
    summary: "Read a run as it was after one of its events, rebuilt from the audit log",
    roles: PEOPLE,
    query: frameQuery,
    response: frameSchema,
    handle: ({ params, query, context }) => replayRun(context, params.id, query),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/replay/steps/{step_id}",
    summary: "Read a step, with its call and attempts, as it was after one of the run's events",
    roles: PEOPLE,
    query: positionQuery,
    response: stepDetailSchema,
    handle: ({ params, query, context }) => replayStep(context, params.id, params.step_id, query.seq),
  }),
];
