import { isHttps, type Settings } from "../settings";

/** For the API's answers, which no browser should run or frame. Each page of the console has a policy of its own. */
export const API_CONTENT_POLICY = "default-src 'none'; frame-ancestors 'none'";

export function securityHeaders(settings: Settings): Map<string, string> {
  return new Map(
    Object.entries({
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-resource-policy": "same-origin",
      "permissions-policy": "camera=(), microphone=(), geolocation=()",
      // With no-referrer, a browser would send `Origin: null` on the console's own writes.
      "referrer-policy": "same-origin",
      ...(isHttps(settings) && { "strict-transport-security": "max-age=31536000" }),
    }),
  );
}
