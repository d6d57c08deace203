import { sha256 } from "../../core/hash";
import { Refusal } from "../../core/refusal";
import { bearerToken } from "../access/authenticate";
import type { Route } from "./route";

/** Counts each key's requests in the current second, in this process, and refuses those past the limit. */
export function createRateLimit(perSecond: number): (route: Route, headers: Headers) => void {
  const counts = new Map<string, number>();
  let second = 0;
  return ({ path }, headers) => {
    const token = bearerToken(headers);
    if (token === undefined) return;
    const now = Math.floor(performance.now() / 1000);
    if (now !== second) counts.clear();
    second = now;
    // Results and heartbeats are counted apart, so that an agent that polls wildly cannot cost others their leases.
    const key = `${sha256(token)} ${path.startsWith("/attempts/")}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if (count <= perSecond) return;
    const message = `This key sent over ${perSecond} requests in a second, the limit in SIGNALBOX_MAX_REQUESTS_PER_S.`;
    throw new Refusal("too_many", "rate_limited", message);
  };
}
