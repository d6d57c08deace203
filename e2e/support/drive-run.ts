import { expect } from "@playwright/test";
import type { Client, Reply } from "../../test/support/client";

export type Cast = Record<"agent" | "operator" | "reviewer", Client>;

async function ok(pending: Promise<Reply>) {
  const { status, text, body } = await pending;
  expect(status, text.slice(0, 2000)).toBeLessThan(300);
  return body;
}

/** A run that an agent and two people take through the API, to leave a record for the pages to show. */
export async function driveRun({ agent, operator, reviewer }: Cast, plan: object) {
  const { id } = await ok(agent.post("/runs", plan));
  const path = `/runs/${id}`;
  const take = async (max = 1) => (await ok(agent.post(`${path}/next`, { max }))).tasks;
  const report = async (result: object) => ok(agent.post(`/attempts/${(await take())[0].attempt_id}/result`, result));
  const escalation = async () => (await ok(operator.get(`/escalations?run_id=${id}&status=open`))).data[0];
  return {
    id: id as string,
    path,
    take,
    escalation,
    succeed: (output: unknown) => report({ ok: true, output }),
    fail: (message: string) => report({ ok: false, error: { kind: "invalid", message } }),
    async approveCall(note: string) {
      const gate = await escalation();
      await ok(reviewer.post(`/escalations/${gate.id}/resolve`, { action: "approve", digest: gate.digest, note }));
      return gate;
    },
    async patch(step_id: string, instruction: string) {
      const asked = await ok(operator.post(`${path}/overrides`, { type: "REDIRECTION", step_id, instruction }));
      const patch = await ok(operator.get(`/patches/${asked.id}?wait_s=30`));
      return ok(reviewer.post(`/patches/${patch.id}/approve`, { digest: patch.digest }));
    },
    lastEvent: async () => (await ok(operator.get(`/audit?run_id=${id}&order=desc&limit=1`))).data[0],
  };
}
