import { expect, vi } from "vitest";
import type { Reply } from "./client";
import { replayRun } from "./replay";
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
  const { run, fromEvents, fromTables } = await replayRun(database, runId);
  expect(fromTables).toEqual(fromEvents);
  return run;
}
