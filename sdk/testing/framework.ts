import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import type { z } from "zod";
import type { EscalationView } from "../../lib/contract/escalations";
import type { TestServer } from "../../test/support/server";
import type { SupervisorOptions, ToolSettings } from "../adapters/types";
import { clientOf } from "./agent";
import { eventually, openEscalations } from "./people";
import type { ToolCallingModel } from "./tool-calling-model";

export const PROMPT = "Refund order 1042";

export interface TestTool {
  schema: z.ZodObject;
  execute(args: never): unknown;
}

export interface TestAgent {
  model: ToolCallingModel;
  tools: Record<string, TestTool>;
  settings?: Record<string, ToolSettings>;
  options: SupervisorOptions<unknown> & { external_id: string };
  /** Agents that are all named Assistant, by the name of the tool that asks each. They have `tools`, and the main agent has not. */
  subAgents?: Record<string, ToolCallingModel>;
}

/**
 * Builds the agent anew in one framework, as a new process would, and runs it from the start or from `saved`. If it
 * pauses, this gives the text that it is resumed from.
 */
export type RunAgent = (agent: TestAgent, saved?: string) => Promise<string | undefined>;

/** Options for a supervisor with a run of its own, whose goal is its `external_id`. */
export function optionsFor(server: TestServer, more: SupervisorOptions<unknown> = {}): TestAgent["options"] {
  const id = randomUUID();
  // A busy test machine is no outage.
  return { signalbox: clientOf(server), goal: id, timeoutMs: 30_000, ...more, external_id: id };
}

export function runIdOf(server: TestServer, { goal }: TestAgent["options"]): Promise<string> {
  return eventually(async () => (await server.operator.get(`/runs?q=${goal}`)).body.data[0].id);
}

/** Waits until the supervisor's run has this many open escalations, and gives them in the order of their steps' ids. */
export async function escalationsOf(
  server: TestServer,
  options: TestAgent["options"],
  count = 1,
): Promise<[EscalationView, ...EscalationView[]]> {
  const runId = await runIdOf(server, options);
  return eventually(async () => {
    const open = await openEscalations(server, runId);
    expect(open).toHaveLength(count);
    return open.toSorted((a, b) => `${a.step_id}`.localeCompare(`${b.step_id}`)) as [EscalationView];
  });
}
