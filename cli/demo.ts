import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SYSTEM } from "../lib/core/actor";
import type { Rules } from "../lib/core/policy/rules";
import { packageRoot } from "../lib/package-root";
import { addAgent } from "../lib/server/access/agents";
import { DEMO_PEOPLE } from "../lib/server/access/sign-in";
import { saveUser } from "../lib/server/access/users";
import type { Tx } from "../lib/server/database/database";
import type { RunningServer } from "../lib/server/http/server";
import { readSettings } from "../lib/server/settings";
import { whileServing } from "./serve";

const STOP_GRACE_MS = 5000;

/** Its deadlines only raise, so that a demo left open decides nothing by itself. */
const POLICY: Partial<Rules> = {
  approval_rules: [
    { name: "Insurance over 250 EUR", tools: ["buy_insurance"], condition: "value > 250", approver: "reviewer" },
  ],
  queues: [
    { name: "payments", description: "Refunds, and all else that moves money" },
    { name: "logistics", description: "Parcels that do not ship" },
  ],
  routing_rules: [
    { queue: "payments", effects: ["financial"] },
    { queue: "logistics", labels: { team: "logistics" } },
  ],
  deadlines: { HIGH: { after_s: 30 * 60, action: "raise" }, MEDIUM: { after_s: 4 * 3600, action: "raise" } },
};

export async function demo({ port = process.env.PORT }: { port?: string }): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-demo-"));
  const files = join(folder, "files");
  try {
    mkdirSync(files);
    const ownStore = { DATABASE_URL: "", SIGNALBOX_DATA_DIR: folder, SIGNALBOX_PUBLIC_URL: "", SIGNALBOX_SECRET: "" };
    const settings = {
      ...readSettings({ SIGNALBOX_LOG_LEVEL: "warn", ...process.env, ...ownStore, PORT: port }),
      demo: true,
    };
    await whileServing(settings, "127.0.0.1", async (server, stopped) => {
      const { url, services } = server;
      const keys = await services.database.transaction(addPeopleAndAgents);
      await setPolicy(server);
      console.error(`The demo's store is ${folder}. Ctrl-C ends the demo and deletes it.`);
      process.stdout.write(`The Signalbox demo is at ${url}\n`);
      await runAgents({ ...keys, SIGNALBOX_URL: url, SIGNALBOX_EXAMPLE_DIR: files }, stopped);
    });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function addPeopleAndAgents(tx: Tx): Promise<Record<string, string>> {
  for (const { email, role } of DEMO_PEOPLE) await saveUser(tx, SYSTEM, email, role);
  return {
    SIGNALBOX_REFUND_KEY: (await addAgent(tx, SYSTEM, "refund-agent")).key,
    SIGNALBOX_LOOP_KEY: (await addAgent(tx, SYSTEM, "inventory-agent")).key,
    SIGNALBOX_RESEARCH_KEY: (await addAgent(tx, SYSTEM, "research-agent")).key,
    SIGNALBOX_PIPELINE_KEY: (await addAgent(tx, SYSTEM, "pipeline-agent")).key,
    SIGNALBOX_SHIPPING_KEY: (await addAgent(tx, SYSTEM, "shipping-agent")).key,
  };
}

async function setPolicy({ url, ownerToken }: RunningServer): Promise<void> {
  const headers = { authorization: `Bearer ${ownerToken}` };
  const response = await fetch(`${url}/api/v1/policy`, { method: "PUT", headers, body: JSON.stringify(POLICY) });
  const answer = await response.text();
  if (!response.ok) throw new Error(`The demo's policy was refused: ${answer}`);
}

/** Forked, so that the agents also see their channel close if this process is killed. */
async function runAgents(env: Record<string, string>, stopped: Promise<void>): Promise<void> {
  const agents = fork(join(packageRoot, "dist", "examples", "demo.js"), {
    env: { ...process.env, ...env },
    stdio: ["ignore", process.stderr, process.stderr, "ipc"],
  });
  const exited = once(agents, "exit");
  await stopped;
  agents.kill();
  setTimeout(() => agents.kill("SIGKILL"), STOP_GRACE_MS).unref();
  await exited;
}
