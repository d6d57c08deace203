import { expect, vi } from "vitest";
import type { EscalationView } from "../../lib/contract/escalations";
import type { PatchView } from "../../lib/contract/patches";
import type { Client } from "../../test/support/client";
import type { TestServer } from "../../test/support/server";

export function eventually<T>(check: () => T | Promise<T>, timeout = 30_000): Promise<T> {
  return vi.waitFor(check, { timeout, interval: 25 });
}

export async function openEscalations(server: TestServer, runId?: string): Promise<EscalationView[]> {
  const { body } = await server.operator.get(`/escalations?status=open${runId ? `&run_id=${runId}` : ""}`);
  return body.data;
}

/** Waits until the run has an open escalation, on that step if one is named. */
export function escalationOf(server: TestServer, runId: string, stepId?: string): Promise<EscalationView> {
  return eventually(async () => {
    const found = (await openEscalations(server, runId)).find(({ step_id }) => !stepId || step_id === stepId);
    return found ?? expect.fail("No such escalation is open");
  });
}

/** One reviewer acts, and a second approves where the action needs that. */
export async function resolve(server: TestServer, item: EscalationView, action: string, more = {}): Promise<void> {
  const path = `/escalations/${item.id}/resolve`;
  const { status, body, text } = await server.reviewer.post(path, { action, digest: item.digest, ...more });
  expect(status, text).toBe(200);
  if (body.patch?.status === "proposed") await approve(server.otherReviewer, body.patch);
}

/** The operator overrides the run, and approves the patch unless it needs the reviewer. */
export async function override(server: TestServer, runId: string, request: object): Promise<PatchView> {
  const created = await server.operator.post(`/runs/${runId}/overrides`, { type: "REDIRECTION", ...request });
  expect(created.status, created.text).toBe(201);
  const { body: patch, text } = await server.operator.get<PatchView>(`/patches/${created.body.id}?wait_s=30`);
  expect(patch.status, text).toBe("proposed");
  await approve(patch.requires_human_review ? server.reviewer : server.operator, patch);
  return patch;
}

export function modify(step: { id: string } & Record<string, unknown>): object {
  return { operations: [{ operation: "MODIFY", target_step_id: step.id, new_step_definition: step }] };
}

async function approve(person: Client, { id, digest }: PatchView): Promise<void> {
  const { body, text } = await person.post(`/patches/${id}/approve`, { digest });
  expect(body.status, text).toBe("applied");
}
