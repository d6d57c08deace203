import { onTestFinished, vi } from "vitest";
import { ok, startRun } from "./api-kit";
import { startHttpReceiver, startMailReceiver } from "./receivers";
import type { TestServer } from "./server";

export const QUICK_MESSAGES = {
  SIGNALBOX_PRIVATE_DESTINATIONS: "127.0.0.1",
  SIGNALBOX_MESSAGE_DELAY_S: "0",
  SIGNALBOX_MESSAGE_RETRY_S: "0.05,0.1",
};

let added = 0;

/** Channels, receivers and runs that last for one test. */
export function messageKit(server: TestServer) {
  async function channel(destination: object, more = {}) {
    const saved = await ok(server.admin.post("/channels", { name: `Channel ${++added}`, destination, ...more }));
    onTestFinished(async () => void (await server.admin.post(`/channels/${saved.channel.id}/remove`)));
    return { id: saved.channel.id as string, secret: saved.signing_secret as string };
  }

  async function run(plan: object) {
    const started = await startRun(server, plan);
    onTestFinished(async () => void (await server.admin.post(`${started.path}/abort`, {})));
    return started;
  }

  return {
    channel,
    run,
    async hook(kind = "webhook", more = {}) {
      const receiver = await startHttpReceiver();
      onTestFinished(receiver.close);
      return Object.assign(receiver, await channel({ kind, url: `${receiver.url}/hooks/secret-path` }, more));
    },
    async mailbox(destination = {}) {
      const receiver = await startMailReceiver();
      onTestFinished(receiver.close);
      return Object.assign(receiver, await channel({ ...receiver.destination, ...destination }));
    },
    /** A run whose one step waits for approval. Those with one tool are one incident. */
    gated: (step = {}, plan = {}) =>
      run({ steps: [{ id: "act", tool: "look", requires_approval: true, ...step }], ...plan }),
    /** Changes the server's settings for this test. */
    set(changes: Partial<TestServer["services"]["settings"]["messages"]>) {
      const { settings } = server.services;
      const before = settings.messages;
      settings.messages = { ...before, ...changes };
      onTestFinished(() => void (settings.messages = before));
    },
    async policy(policy: object) {
      const { version, ...before } = await ok(server.admin.get("/policy"));
      await ok(server.admin.put("/policy", policy));
      onTestFinished(() => ok(server.admin.put("/policy", before)));
    },
    /** Waits until nothing is left to send, so that a test can say what was not sent. */
    settled: () =>
      vi.waitUntil(
        async () => {
          const sql = "SELECT 1 FROM notice WHERE pending UNION ALL SELECT 1 FROM delivery WHERE status = 'pending'";
          return (await server.services.database.query(sql)).length === 0;
        },
        { timeout: 30_000, interval: 20 },
      ),
    deliveries: async (query = "", person = server.operator) => (await ok(person.get(`/deliveries?${query}`))).data,
  };
}
