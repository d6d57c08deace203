export { findRouteWithModel } from "./find-route";
