import { expect, vi } from "vitest";
import { SYSTEM } from "../../lib/core/actor";
import { parseJson, stringifyJson } from "../../lib/core/json";
import type { RunEvent } from "../../lib/core/run/events";
import { blankRun, evolve } from "../../lib/core/run/evolve";
import { COLLECTIONS } from "../../lib/core/run/state";
import { readStream } from "../../lib/server/audit/read-events";
import { readRun } from "../../lib/server/runs/store/load";
import { TABLES } from "../../lib/server/runs/store/tables";
import type { Reply } from "./client";
import { TOOLS } from "./run-kit";
import type { TestServer } from "./server";

export async function ok(pending: Promise<Reply>) {
  const reply = await pending;
  expect(reply.status, reply.text.slice(0, 2000)).toBeLessThan(300);
  return reply.body;
}

/** A run on a test server, driven over HTTP. */
export async function startRun(server: TestServer, plan: object | string) {
  const body = typeof plan === "string" ? plan : { goal: "A goal", tools: TOOLS, ...plan };
  const { id } = await ok(server.agent.post("/runs", body));
  const run = {
    id: id as string,
    path: `/runs/${id}`,
    read: () => ok(server.operator.get(run.path)),
    next: (request = {}) => ok(server.agent.post(`${run.path}/next`, request)),
    take: async () => (await run.next()).tasks[0],
    succeed: (task, output: unknown = { done: true }) =>
      ok(server.agent.post(`/attempts/${task.attempt_id}/result`, { ok: true, output })),
    fail: (task, error = {}) =>
      ok(
        server.agent.post(`/attempts/${task.attempt_id}/result`, {
          ok: false,
          error: { message: "It broke", ...error },
        }),
      ),
    open: async () => (await ok(server.operator.get(`/escalations?run_id=${id}&status=open,claimed`))).data,
    /** Waits for an open escalation that `fits`. */
    escalation: (fits: (escalation: any) => boolean = () => true) =>
      vi.waitUntil(async () => (await run.open()).find(fits), { timeout: 30_000, interval: 50 }),
    resolve: ({ id: escalationId, digest }, action, more = {}, person = server.operator) =>
      ok(person.post(`/escalations/${escalationId}/resolve`, { action, digest, ...more })),
    override: (request, person = server.operator) =>
      ok(person.post(`${run.path}/overrides`, { type: "REDIRECTION", ...request })),
    drafted: (patch) => ok(server.operator.get(`/patches/${patch.id}?wait_s=30`)),
    approve: (patch, person = server.reviewer) =>
      ok(person.post(`/patches/${patch.id}/approve`, { digest: patch.digest })),
    events: async () => (await ok(server.auditor.get(`/audit?run_id=${id}&limit=1000`))).data,
  };
  return run;
}

/** The record is enough: the run's audit events give exactly what its tables hold. */
export async function expectReplayToMatch({ services: { database } }: TestServer, runId: string) {
  const events: RunEvent[] = [];
  for await (const { data, ...event } of readStream(database, runId)) {
    const { content_hash, ...own } = data;
    events.push({ ...event, data: own } as RunEvent);
  }
  const replayed = evolve(blankRun(runId), events);
  const { run: stored } = await readRun(database, SYSTEM, runId);
  const plain = (value) => parseJson(stringifyJson(value));
  expect(plain([replayed.head, replayed.brief, replayed.catalog])).toEqual([stored.head, stored.brief, stored.catalog]);
  for (const collection of COLLECTIONS) {
    const rows = await database.query<{ id: string; state: string }>(
      `SELECT id, state FROM ${TABLES[collection]} WHERE run_id = $1`,
      [runId],
    );
    expect(new Map(rows.map(({ id, state }) => [id, parseJson(state)]))).toEqual(
      new Map([...replayed[collection]].map(([id, record]) => [id, plain(record)])),
    );
  }
  return replayed;
}
