import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import OpenAI from "openai";
import { describe, expect, it, onTestFinished } from "vitest";
import { ToolError } from "./errors";
import { toFailure } from "./failure";

async function listen(listener?: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function closedUrl() {
  const { server, url } = await listen();
  await once(server.close(), "close");
  return url;
}

async function failureOf(work: Promise<unknown>, hadEffects = false) {
  return toFailure(
    await work.then(
      () => expect.unreachable(),
      (error: unknown) => error,
    ),
    hadEffects,
  );
}

describe("a failure of the network", () => {
  it("is known to have had no effect when the connection was refused", async () => {
    const failure = await failureOf(fetch(await closedUrl()));
    expect(failure).toMatchObject({ kind: "server", code: "ECONNREFUSED", retryable: true });
    expect(failure.message).toMatch(/^fetch failed: connect ECONNREFUSED/);
  });

  it("leaves the outcome open when the tool had changed something before the refusal", async () => {
    expect(await failureOf(fetch(await closedUrl()), true)).toMatchObject({ kind: "server", retryable: undefined });
  });

  it("is a lost connection when the service hangs up", async () => {
    const { url } = await listen((request) => request.socket.destroy());
    expect(await failureOf(fetch(url))).toMatchObject({ kind: "connection", retryable: undefined });
  });

  it("is a timeout when the service stays silent", async () => {
    const { url } = await listen();
    expect(await failureOf(fetch(url, { signal: AbortSignal.timeout(20) }))).toMatchObject({ kind: "timeout" });
  });

  it("counts as refused only if every one of several tries was", async () => {
    const caught = (error: Error) => error.cause;
    const refused = await fetch(await closedUrl()).catch(caught);
    const lost = await fetch((await listen((request) => request.socket.destroy())).url).catch(caught);
    expect(toFailure(new AggregateError([refused, refused]), false).retryable).toBe(true);
    expect(toFailure(new AggregateError([refused, lost]), false).kind).toBe("connection");
  });

  it("is seen through the errors of an API client", async () => {
    const list = (baseURL: string, timeout = 5000) =>
      new OpenAI({ baseURL, apiKey: "none", maxRetries: 0, timeout }).models.list();
    const limited = await listen((_, response) => response.writeHead(429, { "retry-after": "7" }).end());
    expect(await failureOf(list(limited.url))).toMatchObject({ kind: "rate_limit", code: 429, retry_after_s: 7 });
    expect(await failureOf(list(await closedUrl()))).toMatchObject({ kind: "server", retryable: true });
    expect(await failureOf(list((await listen()).url, 20))).toMatchObject({ kind: "timeout" });
  });
});

describe("an HTTP status", () => {
  it.each([
    [400, "invalid"],
    [401, "auth"],
    [403, "auth"],
    [404, "invalid"],
    [408, "timeout"],
    [429, "rate_limit"],
    [500, "server"],
    [503, "server"],
    [504, "timeout"],
  ])("%i is %s, wherever the error keeps it", (status, kind) => {
    const shapes = [
      { status },
      { statusCode: status },
      { response: { status } },
      { cause: new Response("", { status }) },
    ];
    for (const shape of shapes) {
      const failure = toFailure(Object.assign(new Error("no"), shape), false);
      expect(failure).toMatchObject({ kind, code: status, retryable: undefined });
    }
  });

  it("brings its Retry-After, as seconds or as a date", () => {
    const after = (value: string) =>
      toFailure({ response: { status: 429, headers: { "retry-after": value } } }, false).retry_after_s;
    expect(after("12")).toBe(12);
    expect(after(new Date(Date.now() + 3_600_000).toUTCString())).toBeCloseTo(3600, -2);
    expect(after(new Date(0).toUTCString())).toBe(0);
    expect(after("soon")).toBeUndefined();
  });
});

describe("a ToolError", () => {
  it("has the last word, also as a cause", () => {
    const stated = new ToolError("Down", { kind: "server", code: "down", retryable: true, retryAfterSeconds: 2 });
    expect(toFailure(new Error("Refund failed", { cause: stated }), false)).toEqual({
      message: "Refund failed: Down",
      kind: "server",
      code: "down",
      retryable: true,
      retry_after_s: 2,
    });
  });

  it("takes what it leaves out from its cause", () => {
    const error = new ToolError("Down", { retryable: true, cause: new Response("", { status: 503 }) });
    expect(toFailure(error, false)).toMatchObject({ message: "Down: HTTP 503", kind: "server", code: 503 });
  });
});

it("describes anything that can be thrown", async () => {
  const circular = new Error("again");
  circular.cause = circular;
  expect(toFailure(circular, false)).toMatchObject({ message: "again", kind: "other" });
  expect(toFailure("words", false)).toMatchObject({ message: "words", kind: "other" });
  expect(toFailure(undefined, false)).toMatchObject({ message: "undefined", kind: "other" });
  expect(toFailure({ id: 1n }, false)).toMatchObject({ message: "{ id: 1n }", kind: "other" });
  expect(await failureOf(readFile(`${import.meta.dirname}/absent`))).toMatchObject({ kind: "other", code: "ENOENT" });
});
