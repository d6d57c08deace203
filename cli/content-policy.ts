import { createHash } from "node:crypto";

const INLINE_SCRIPT = /<script\b[^>]*>(.*?)<\/script>/gs;

/** Next writes a page's data as inline scripts, and an exported page has no nonce, so each is allowed by its hash. */
export function contentPolicy(html: string): string {
  const hashes = [...html.matchAll(INLINE_SCRIPT)].flatMap(([, script]) =>
    script ? `'sha256-${createHash("sha256").update(script).digest("base64")}'` : [],
  );
  return [
    "default-src 'none'",
    ["script-src 'self'", ...new Set(hashes)].join(" "),
    // Dialogs and the graph set styles as they run. Nothing here lets a style load from, or send to, another site.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}
