import { Refusal } from "../../core/refusal";
import type { Settings } from "../settings";

/**
 * Refuses a write that a page of another origin made the browser send. Browsers send Sec-Fetch-Site to HTTPS and to
 * localhost, and Origin with every write, so a request with neither comes from no page at all.
 */
export function requireSameOrigin({ method, headers }: Request, { publicUrl }: Settings): void {
  if (method === "GET" || method === "HEAD") return;
  const site = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  const ownOrigins = [null, publicUrl, `http://${headers.get("host")}`, `https://${headers.get("host")}`];
  if (site === null ? ownOrigins.includes(origin) : site === "same-origin") return;
  throw new Refusal("forbidden", "cross_origin", "This request came from a page of another site.");
}
