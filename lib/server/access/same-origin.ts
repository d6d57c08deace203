import { Refusal } from "../../core/refusal";
import { isHttps, type Settings } from "../settings";

/**
 * Refuses a write that a page of another origin made the browser send. Browsers send Sec-Fetch-Site to HTTPS and to
 * localhost, and Origin with every write, so a request with neither comes from no page at all.
 */
export function requireSameOrigin({ method, headers }: Request, settings: Settings): void {
  if (method === "GET" || method === "HEAD") return;
  const site = headers.get("sec-fetch-site");
  const host = headers.get("host");
  // Anyone on the network can forge a page at the plain HTTP twin of an HTTPS console.
  const ownOrigins = [null, settings.publicUrl, `https://${host}`, ...(isHttps(settings) ? [] : [`http://${host}`])];
  if (site === null ? ownOrigins.includes(headers.get("origin")) : site === "same-origin") return;
  throw new Refusal("forbidden", "cross_origin", "This request came from a page of another site.");
}

/** Where people reach the console, for links. */
export function consoleUrl({ publicUrl }: Settings, request: Request): string {
  return publicUrl ?? new URL(request.url).origin;
}
