import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join, relative, sep } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { compress } from "hono/compress";
import { etag, RETAINED_304_HEADERS } from "hono/etag";
import { getMimeType } from "hono/utils/mime";
import { contentPolicy } from "./content-policy";

/** What scripts/lib/placeholder-params.cjs has Next export in place of a segment such as `[id]`. */
const PLACEHOLDER = /__param_\w+?__/g;
/**
 * Unless it is told so before it loads, zod tries `eval`, which the content policy reports as a violation. This goes
 * last in the head: React takes the first script there for its own, and would fail to hydrate.
 */
const WITHOUT_EVAL = "<script>globalThis.__zod_globalConfig={jitless:true}</script>";
const NOT_BUILT = "The console is not built, so only the API is served. Run `npm run build` and start again.";

interface Found {
  file: string;
  content: Buffer<ArrayBuffer> | string;
}

/** Serves the console from the folder that Next exported it to. */
export function consolePages(folder: string): RequestListener {
  if (!existsSync(join(folder, "index.html"))) {
    console.error(NOT_BUILT);
    return (_request, response) => response.writeHead(503, { "content-type": "text/plain" }).end(NOT_BUILT);
  }
  const files = readFiles(folder);
  const find = finderIn(files);
  const retainedHeaders = [...RETAINED_304_HEADERS, "content-security-policy"];
  const app = new Hono().use(compress(), etag({ retainedHeaders }));
  app.get("*", (c) => {
    const path = c.req.path.replace(/(?<=.)\/$/, "");
    const found = find(path) ?? find(`${path === "/" ? "/index" : path}.html`);
    if (found && path !== c.req.path) return c.redirect(encodeURI(path) + new URL(c.req.url).search, 308);
    const { file, content } = found ?? (find("/404.html") as Found);
    const page = file.endsWith(".html") ? content.toString().replace("</head>", `${WITHOUT_EVAL}</head>`) : undefined;
    return c.body(page ?? content, found ? 200 : 404, {
      "content-type": getMimeType(file) ?? "application/octet-stream",
      "cache-control": file.startsWith("/_next/static/") ? "public, max-age=31536000, immutable" : "no-cache",
      "content-security-policy": contentPolicy(page ?? ""),
      "x-content-type-options": "nosniff",
      // No other site may frame an approval button.
      "x-frame-options": "DENY",
    });
  });
  app.all("*", (c) => c.text("Pages take only GET and HEAD. The API is under /api.", 405, { allow: "GET, HEAD" }));
  const answer = getRequestListener(app.fetch);
  return (request, response) => void answer(request, response);
}

/** Held in memory, a few megabytes in all, so that no request names a path on disk and a rebuild breaks no page. */
function readFiles(folder: string): Map<string, Buffer<ArrayBuffer>> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [`/${relative(folder, path).replaceAll(sep, "/")}`, readFileSync(path)]));
}

/** A path is a file, or else fits one with placeholders, which then stand for the path's segments in its text too. */
function finderIn(files: Map<string, Buffer<ArrayBuffer>>): (path: string) => Found | undefined {
  const templates = [...files]
    .filter(([file]) => file.match(PLACEHOLDER))
    .map(([file, bytes]) => {
      const pattern = file.replace(/[^\w/]/g, "\\$&").replace(PLACEHOLDER, "(?<$&>[^/]+)");
      return { file, text: bytes.toString(), pattern: new RegExp(`^${pattern}$`) };
    });
  return (path) => {
    const content = files.get(path);
    if (content) return { file: path, content };
    for (const { file, text, pattern } of templates) {
      const segments = pattern.exec(path)?.groups;
      // Encoded, as Next passes parameters. That also leaves nothing that could end a string or a script.
      if (segments)
        return { file, content: text.replace(PLACEHOLDER, (name) => encodeURIComponent(segments[name] ?? "")) };
    }
    return undefined;
  };
}
