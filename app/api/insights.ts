import { timeRange } from "../../lib/contract/audit";
import { insightsSchema } from "../../lib/contract/insights";
import { PEOPLE, route } from "../../lib/server/http/route";
import { readInsights } from "../../lib/server/insights/read-insights";

export const insightRoutes = [
  route({
    method: "GET",
    path: "/insights",
    summary: "Count escalations, decisions, backtracks and the model's work in a time range; by default, 30 days",
    roles: PEOPLE,
    query: timeRange,
    response: insightsSchema,
    handle: ({ query, context }) => readInsights(context.database, query),
  }),
];
