import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { consolePages } from "./console-pages";

const EXPORTED = {
  ".sources": "stamp",
  "index.html": "queue",
  "404.html": "no such page",
  "runs.html": "runs",
  "runs/__next._tree.txt": "tree of runs",
  "runs/__param_id__.html": '<script>show("__param_id__")</script>',
  "runs/__param_id__.txt": "data of __param_id__",
  "runs/__param_id__/__next.$d$id.txt": "segment of __param_id__",
  "_next/static/app.js": "go();".repeat(1000),
};

async function serve(files: Record<string, string> = EXPORTED) {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-test-"));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  const server = createServer(consolePages(folder)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    rmSync(folder, { recursive: true });
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return (path: string, init?: RequestInit) => fetch(url + path, { redirect: "manual", ...init });
}

test.each([
  ["/", 200, "queue"],
  ["/runs?status=failed", 200, "runs"],
  ["/runs/__next._tree.txt", 200, "tree of runs"],
  ["/runs/r1.p2", 200, '<script>show("r1.p2")</script>'],
  ["/runs/r1.txt?_rsc=1", 200, "data of r1"],
  ["/runs/r1/__next.$d$id.txt", 200, "segment of r1"],
  ["/runs/%22%3Cb%3E$&", 200, '<script>show("%22%3Cb%3E%24%26")</script>'],
  ["/runs/%E0%A4", 200, '<script>show("%25E0%25A4")</script>'],
  ["/runs/r1/more", 404, "no such page"],
  ["/.sources", 404, "no such page"],
  ["//elsewhere.example/", 404, "no such page"],
])("%s is answered with %i, and may not be framed", async (path, status, text) => {
  const response = await (await serve())(path);
  expect([response.status, await response.text()]).toEqual([status, text]);
  expect(response.headers.get("x-frame-options")).toBe("DENY");
});

test("an asset is compressed and kept, and a page is asked for again", async () => {
  const get = await serve();
  const asset = await get("/_next/static/app.js");
  expect(await asset.text()).toBe(EXPORTED["_next/static/app.js"]);
  expect(Object.fromEntries(asset.headers)).toMatchObject({
    "content-type": expect.stringMatching(/^text\/javascript/),
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  const { headers } = await get("/runs", { method: "HEAD" });
  expect([headers.get("content-type"), headers.get("cache-control")]).toEqual(["text/html; charset=utf-8", "no-cache"]);
  expect((await get("/runs", { headers: { "if-none-match": headers.get("etag")! } })).status).toBe(304);
});

test("a page may run its own inline scripts and no others, also when it comes from the cache", async () => {
  const get = await serve();
  const { headers } = await get("/runs/r1");
  const policy = headers.get("content-security-policy")!;
  const hash = createHash("sha256").update('show("r1")').digest("base64");
  expect(policy.split("; ").slice(0, 2)).toEqual(["default-src 'none'", `script-src 'self' 'sha256-${hash}'`]);
  const again = await get("/runs/r1", { headers: { "if-none-match": headers.get("etag")! } });
  expect([again.status, again.headers.get("content-security-policy")]).toEqual([304, policy]);
});

test("a slash at the end is dropped, and a write is refused", async () => {
  const get = await serve();
  const moved = await get("/runs/r1/?step=a");
  expect([moved.status, moved.headers.get("location")]).toEqual([308, "/runs/r1?step=a"]);
  expect((await get("/runs", { method: "POST" })).status).toBe(405);
});

test("a console that is not built says so", async () => {
  const warn = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const response = await (await serve({}))("/");
  expect([response.status, await response.text()]).toEqual([503, warn.mock.calls[0]![0]]);
});
