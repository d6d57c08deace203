import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Verification } from "../lib/contract/audit";
import { packageRoot } from "../lib/package-root";
import type { Postgres } from "../scripts/lib/postgres.js";
import { startScriptedModel } from "../test/support/scripted-model";
import { createStore } from "../test/support/stores";
import type { AgentsOrder } from "./agents";
import { findViolations } from "./check";
import { dealFaults } from "./faults";
import { Ledger, ofKind } from "./ledger";
import { startNginx } from "./nginx";
import { operate } from "./operator";
import { startReplica } from "./replica";
import { addCallers, readStored } from "./store";
import { Supervised } from "./supervised";
import { Stalled, until } from "./until";
import { chance } from "./work";

const AGENTS_IN_A_PROCESS = 25;
const VERDICT = { step_id: "look", status: "success", recoverable: true, recommended_action: "continue" };

export interface Round {
  seed: number;
  faults: number;
  agents: number;
  /** For the store, the ledger and the logs. */
  folder: string;
  nginx: string;
  /** Null for one server on the embedded database. */
  postgres: Postgres | null;
}

/** Returns the violations. What it started and did not stop ends with this process. */
export async function playRound(round: Round): Promise<string[]> {
  const { seed, folder, postgres } = round;
  const model = await startScriptedModel();
  model.always("output-check", { json: { steps: [VERDICT], summary: "It found the order." }, delayMs: 100 });
  const envOf = (replica: number): Record<string, string> => ({
    DATABASE_URL: postgres?.url ?? "",
    SIGNALBOX_DATA_DIR: join(folder, `data-${replica}`),
    SIGNALBOX_SECRET: folder.repeat(2),
    OPENAI_BASE_URL: model.baseUrl,
    SIGNALBOX_MODEL: "scripted",
    SIGNALBOX_MODEL_TIMEOUT_S: "2",
  });
  if (!postgres) renameSync((await createStore("embedded")).env.SIGNALBOX_DATA_DIR, join(folder, "data-0"));
  const { keys, admins } = await addCallers(envOf(0), round.agents);
  const replicas = await Promise.all(
    (postgres ? [0, 1] : [0]).map((n) => startReplica(envOf(n), folder, join(folder, `replica-${n}.log`))),
  );
  const ports = replicas.map(({ port }) => port);
  const url = await startNginx(round.nginx, folder, ports);
  const ledger = new Ledger(join(folder, "ledger.jsonl"));
  const closingFile = join(folder, "closing");
  const agents = startAgents(keys, { seed, url, ledgerFile: ledger.file, closingFile }, folder);
  const leaving = new AbortController();
  const operators = admins.map((token) => operate(url, token, ledger, leaving.signal));

  const audit = (path: string): Promise<Response> =>
    fetch(`${url}/api/v1/audit/${path}`, { headers: { authorization: `Bearer ${admins[0]}` } });
  const checkpoints = new Set<string>();
  const count = (kind: "acknowledged" | "finished"): number => ofKind(ledger.read(), kind).length;
  const violations: string[] = [];
  try {
    for (const [index, [name, strike]] of dealFaults(
      { replicas, agents, model, postgres },
      seed,
      round.faults,
    ).entries()) {
      const before = count("acknowledged");
      await until("work to go on", () => count("acknowledged") > before + round.agents / 10);
      const checkpoint = await audit("checkpoint").then((answer) => (answer.ok ? answer.text() : ""), noAnswer);
      if (checkpoint) checkpoints.add(checkpoint);
      await sleep(500 * chance(seed, index));
      console.error(`${index + 1}. ${name}, with ${count("finished")} runs finished`);
      await strike();
    }
    writeFileSync(closingFile, "");
    await until("the agents to finish", () => agents.every(({ hasEnded }) => hasEnded));
  } catch (error) {
    if (!(error instanceof Stalled)) throw error;
    violations.push(error.message);
  }
  leaving.abort();
  await Promise.all([...operators, ...agents.map((each) => each.stop())]);

  await until("a replica to start", () => replicas.every(({ isUp }) => isUp()));
  const verify = async (query: Record<string, string>): Promise<Verification> =>
    (await audit(`verify?${new URLSearchParams(query)}`)).json() as Promise<Verification>;
  let verification = await verify({});
  const { events } = verification;
  // With one run, each of these reads few events.
  const run_id = ofKind(ledger.read(), "opened")[0]?.run ?? "";
  for (const checkpoint of checkpoints) if (verification.ok) verification = await verify({ run_id, checkpoint });
  await Promise.all(replicas.map((replica) => replica.process.stop()));

  const logFault = verification.ok ? null : JSON.stringify(verification.first_fault ?? verification);
  const stored = await readStored(envOf(0));
  const entries = ledger.read();
  console.log(
    `${stored.runs.length} runs, ${count("acknowledged")} results, ${ofKind(entries, "decided").length} decisions, ` +
      `${events} events.`,
  );
  const crashes = [...agents, ...replicas.map((each) => each.process)].reduce((sum, each) => sum + each.crashes, 0);
  if (crashes > 0) violations.push(`Crash: a process failed by itself ${crashes} times`);
  for (const { path } of ofKind(entries, "server_error")) console.error(`Answered with a 500: ${path}`);
  return [...violations, ...findViolations(entries, { ...stored, logFault })];
}

function noAnswer(): string {
  return "";
}

function startAgents(keys: [string, string][], order: Omit<AgentsOrder, "keys">, folder: string): Supervised[] {
  const processes = Math.max(2, Math.ceil(keys.length / AGENTS_IN_A_PROCESS));
  return Array.from({ length: processes }, (_, n) => {
    const own = Object.fromEntries(keys.filter((_, index) => index % processes === n));
    return new Supervised(process.execPath, ["--import", "tsx", "chaos/agents.ts"], {
      cwd: packageRoot,
      env: { CHAOS_ORDER: JSON.stringify({ ...order, keys: own } satisfies AgentsOrder) },
      log: join(folder, "agents.log"),
    });
  });
}
