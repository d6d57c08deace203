import type { RouteTable } from "../../lib/server/http/api";
import type { Route } from "../../lib/server/http/route";
import { accessRoutes } from "./access";
import { agentRoutes } from "./agents";
import { auditRoutes } from "./audit";
import { controlRoutes } from "./controls";
import { escalationRoutes } from "./escalations";
import { importRoutes } from "./imports";
import { incidentRoutes } from "./incidents";
import { insightRoutes } from "./insights";
import { modelRoutes } from "./model";
import { notificationRoutes } from "./notifications";
import { otlpRootRoutes, otlpRoutes } from "./otlp";
import { patchRoutes } from "./patches";
import { policyRoutes } from "./policy";
import { replayRoutes } from "./replay";
import { runRoutes } from "./runs";
import { signInRoutes } from "./sign-in";
import { openApiRoute, systemRoutes } from "./system";
import { teamRoutes } from "./team";

const V1 = "/api/v1";

const routes: Route[] = [
  ...systemRoutes,
  ...accessRoutes,
  ...policyRoutes,
  ...auditRoutes,
  ...agentRoutes,
  ...runRoutes,
  ...escalationRoutes,
  ...incidentRoutes,
  ...patchRoutes,
  ...controlRoutes,
  ...teamRoutes,
  ...importRoutes,
  ...otlpRoutes,
  ...replayRoutes,
  ...insightRoutes,
  ...notificationRoutes,
  ...modelRoutes,
];

export const routeTable: RouteTable = {
  [V1]: [...routes, openApiRoute(V1, routes)],
  "/api/auth": signInRoutes,
  "/v1": otlpRootRoutes,
};
