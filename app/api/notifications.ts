import type { Route } from "../../lib/server/http/route";

export const notificationRoutes: Route[] = [];
