import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { jsonValue } from "../../core/fields";
import { decodeCursor, encodeCursor } from "./cursor";
import { AGENTS, route } from "./route";

const LIMIT = 8 * 1024 * 1024;
const onWait = vi.fn();
const common = { summary: "", roles: AGENTS, response: jsonValue };
const routes = [
  route({ ...common, method: "POST", path: "/echo", body: jsonValue, handle: ({ body }) => body }),
  route({ ...common, method: "GET", path: "/echo/{id}", handle: ({ params }) => params.id }),
  route({
    ...common,
    method: "POST",
    path: "/strict",
    body: z.strictObject({ a: z.int(), b: z.string() }),
    explain: () => [{ code: "also", path: "/c", message: "And this" }],
    handle: () => null,
  }),
  route({
    ...common,
    method: "GET",
    path: "/dated",
    query: z.object({ cursor: z.string() }),
    handle: ({ query, context }) =>
      context.database.query<string>("SELECT $1::timestamptz::text", decodeCursor(query.cursor, z.tuple([z.string()]))),
  }),
  route({
    ...common,
    method: "GET",
    path: "/wait",
    async handle({ context }) {
      onWait("started");
      await once(context.signal, "abort");
      onWait("aborted");
      return "ended";
    },
  }),
  route({ ...common, method: "GET", path: "/broken", handle: () => Promise.reject(new Error("private detail")) }),
  route({ ...common, method: "GET", path: "/off-schema", response: z.int(), handle: () => 1.5 }),
];

describeOnAnyDatabase(
  "the API",
  (getServer) => {
    const post = (path: string, body?: unknown) => getServer().agent.post(path, body);
    const get = (path: string) => getServer().agent.get(path);

    /** Writes a whole request before it reads anything, as many clients do. */
    async function sendRaw(headers: string, body: string) {
      const socket = connect(Number(new URL(getServer().url).port), "127.0.0.1");
      const head = `POST /api/v1/echo HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n${headers}\r\n`;
      const request = `${head}Authorization: Bearer ${getServer().agent.token}\r\n\r\n${body}`;
      await new Promise((resolve, reject) => socket.write(request, (error) => (error ? reject(error) : resolve(null))));
      return text(socket);
    }

    test("returns awkward values as they came", async () => {
      const body = String.raw`{"__proto__":{"a":12345678901234567890},"nul":"a\u0000b","half":"\ud83d","whole":"😀"}`;
      expect((await post("/echo", body)).text).toBe(body);
    });

    test("takes an empty body as an empty object", async () => {
      expect((await post("/echo")).text).toBe("{}");
    });

    test.each(["{", '{"a":1} x', " ", new Uint8Array([0x22, 0xff, 0x22])])(
      "refuses the body %j with 400",
      async (body) => {
        const reply = await post("/echo", body);
        expect([reply.status, reply.body.code]).toEqual([400, "invalid_json"]);
        expect(reply.headers.get("content-type")).toBe("application/problem+json");
      },
    );

    test("takes 100 levels of nesting, and no more however many", async () => {
      const nested = (levels: number) => `${"[".repeat(levels)}12345678901234567890${"]".repeat(levels)}`;
      expect((await post("/echo", nested(100))).text).toBe(nested(100));
      for (const levels of [101, 500_000]) {
        expect((await post("/echo", nested(levels))).body).toMatchObject({ status: 422, code: "too_deep" });
      }
    });

    test("takes a body at the limit, and names the size and the limit of one over it", async () => {
      expect((await post("/echo", JSON.stringify("a".repeat(LIMIT - 2)))).status).toBe(200);
      expect((await post("/echo", JSON.stringify("a".repeat(LIMIT - 1)))).body).toMatchObject({
        status: 413,
        detail: "The body of 8,388,609 bytes is over the limit of 8,388,608 bytes (8 MiB).",
      });
    });

    test("gets its 413 to a client that writes first, that sends chunks, or that never sends the body", async () => {
      const body = "a".repeat(3 * LIMIT);
      const chunked = (content: string) => `${content.length.toString(16)}\r\n${content}\r\n0\r\n\r\n`;
      expect(await sendRaw(`Content-Length: ${body.length}`, body)).toMatch(/^HTTP\/1.1 413/);
      expect(await sendRaw("Transfer-Encoding: chunked", chunked(body))).toMatch(/^HTTP\/1.1 413/);
      expect(await sendRaw("Transfer-Encoding: chunked", chunked("[1]"))).toMatch(/^HTTP\/1.1 200.*\[1\]/s);
      expect(await sendRaw("Content-Length: 99999999999", "")).toMatch(/^HTTP\/1.1 413/);
    });

    test("lists every fault of a body, and those that the route adds", async () => {
      const { status, body } = await post("/strict", { a: "x", z: 1 });
      expect(status).toBe(422);
      expect(body.errors.map(({ code, path }: any) => `${code} ${path}`)).toEqual([
        "invalid_field /a",
        "invalid_field /b",
        "unknown_field ",
        "also /c",
      ]);
    });

    test.each(["/nothing", "/api/other", "/echo/a%00b", `/echo/${"a".repeat(600)}`])(
      "answers 404 to %.30s",
      async (path) => {
        expect((await get(path)).body).toMatchObject({ status: 404, title: "Not Found" });
      },
    );

    test("takes a path that does not decode as plain text", async () => {
      expect((await get("/echo/%ff%")).body).toBe("%ff%");
    });

    test("answers 422 to a cursor that it did not make", async () => {
      expect((await get(`/dated?cursor=${encodeCursor([new Date(0)])}`)).status).toBe(200);
      for (const cursor of ["%00", "e30", ...[["a\0"], ["\ud83d"], ["no date"], [1]].map(encodeCursor)]) {
        expect((await get(`/dated?cursor=${cursor}`)).status).toBe(422);
      }
    });

    test("keeps the cause of a failure from the client", async () => {
      const reply = await get("/broken");
      expect([reply.status, reply.body.code]).toEqual([500, "internal_error"]);
      expect(reply.text).not.toContain("private");
    });

    test("in tests, fails an answer that is off its schema", async () => {
      expect((await get("/off-schema")).status).toBe(500);
    });

    test("tells a waiting handler that its client has gone", async () => {
      const { url, agent } = getServer();
      const leaving = new AbortController();
      const headers = { authorization: `Bearer ${agent.token}` };
      const waiting = fetch(`${url}/api/v1/wait`, { headers, signal: leaving.signal });
      await vi.waitFor(() => expect(onWait).toHaveBeenLastCalledWith("started"), 30_000);
      leaving.abort();
      await expect(waiting).rejects.toThrow();
      await vi.waitFor(() => expect(onWait).toHaveBeenLastCalledWith("aborted"), 30_000);
    });

    test("lets a waiting handler answer at shutdown", async () => {
      const waiting = get("/wait");
      await vi.waitFor(() => expect(onWait).toHaveBeenLastCalledWith("started"), 30_000);
      await getServer().restart();
      expect((await waiting).body).toBe("ended");
    });
  },
  { routes, env: { SIGNALBOX_LOG_LEVEL: "silent" } },
);
