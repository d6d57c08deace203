import { test as base, expect, type BrowserContext, type Page } from "@playwright/test";
import type { PersonRole } from "../../lib/core/actor";
import { createClient, type Client } from "../../test/support/client";
import { startExample, type Example } from "./example";
import { serve, signIn, type Served } from "./signalbox";
import { tidy } from "./tidy";

interface Shared extends Served {
  agent: Client;
  /** A second admin, who acts through the API while someone else has the page open. */
  colleague: Client;
  sessions: Map<PersonRole, Awaited<ReturnType<BrowserContext["storageState"]>>>;
}

interface Run {
  id: string;
  /** Takes the ready steps, as the agent would. */
  next(): Promise<any[]>;
  report(task: { attempt_id: string }, result: object): Promise<void>;
  step(id: string): Promise<any>;
}

interface Fixtures {
  /** The worker's server, with an empty queue and the default policy. */
  signalbox: Shared;
  /** Opens a path as a person with this role. A script error on the page fails the test. */
  open: (role: PersonRole, path: string) => Promise<Page>;
  startRun: (plan: object | string) => Promise<Run>;
  /** Starts an example agent, which is stopped after the test. */
  example: (name: string) => Promise<Example>;
}

export const test = base.extend<Fixtures, { server: Shared }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, provide) => {
      const served = await serve("embedded");
      const agent = createClient(served.url, await served.keyFor("test-agent"));
      const colleague = createClient(served.url, await served.tokenFor("admin", "colleague"));
      await provide({ ...served, agent, colleague, sessions: new Map() });
      await served.stop();
    },
    { scope: "worker" },
  ],

  async signalbox({ server }, provide) {
    await provide(server);
    await tidy(server.colleague);
  },

  async open({ browser, signalbox }, provide) {
    const contexts: BrowserContext[] = [];
    const errors: Error[] = [];
    await provide(async (role, path) => {
      const context = await browser.newContext({ storageState: signalbox.sessions.get(role) });
      contexts.push(context.on("weberror", (error) => errors.push(error.error())));
      const page = await context.newPage();
      if (!signalbox.sessions.has(role)) {
        await signIn(context, await signalbox.linkFor(role));
        signalbox.sessions.set(role, await context.storageState());
      }
      await page.goto(signalbox.url + path);
      return page;
    });
    for (const context of contexts) await context.close();
    expect(errors).toEqual([]);
  },

  async startRun({ signalbox: { agent } }, provide) {
    await provide(async (plan) => {
      const created = await agent.post("/runs", plan);
      expect(created.status, created.text).toBe(201);
      const { id } = created.body;
      return {
        id,
        next: async () => (await agent.post(`/runs/${id}/next`, { max: 100 })).body.tasks,
        report: async (task, result) =>
          expect((await agent.post(`/attempts/${task.attempt_id}/result`, result)).status).toBe(200),
        step: async (stepId) => (await agent.get(`/runs/${id}`)).body.steps.find((step: any) => step.id === stepId),
      };
    });
  },

  async example({ signalbox }, provide) {
    const started: Example[] = [];
    await provide(async (name) => {
      const example = startExample(name, signalbox.url, await signalbox.keyFor(name));
      started.push(example);
      return example;
    });
    for (const example of started) example.stop();
  },
});

export function gated(goal: string, effect = "write", args: object = {}) {
  return { goal, tools: [{ name: "act", effect }], steps: [{ id: "act", tool: "act", args, requires_approval: true }] };
}
