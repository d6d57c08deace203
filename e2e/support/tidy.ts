import { expect } from "@playwright/test";
import { DEFAULT_POLICY } from "../../lib/core/policy";
import type { Client } from "../../test/support/client";

/**
 * Takes back what a test left in force on a shared server, so that no test depends on which ran before it.
 * The record stays: a test that reads precedents or past calls names a tool of its own.
 */
export async function tidy(admin: Client) {
  async function end(list: string, verb: string, body: object = {}) {
    for (const { id } of (await admin.get(list)).body.data) {
      const { status, text } = await admin.post(`${list.split("?")[0]}/${id}/${verb}`, body);
      // Aborting a run ends its sub-agents' runs too.
      if (status !== 409) expect(status, text).toBeLessThan(300);
    }
  }
  await end("/runs?status=running,waiting,paused", "abort");
  // What is left are findings on ended runs.
  await end("/escalations?status=open", "resolve", { action: "accept" });
  await end("/stops?active=true", "lift");
  await end("/standing-approvals?active=true", "revoke");
  await end("/channels", "remove");
  await end("/views", "remove");
  const restored = await admin.put("/policy", DEFAULT_POLICY);
  expect(restored.status, restored.text).toBe(200);
}
