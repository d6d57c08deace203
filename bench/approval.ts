import { setTimeout as sleep } from "node:timers/promises";
import type { PatchView } from "../lib/contract/patches";
import type { RunView } from "../lib/contract/runs";
import type { Directive } from "../lib/core/run/directive";
import { startBuiltServer, type BuiltServer } from "./built-server";
import { spread, type Figure } from "./measure";

const WARM_UPS = 10;
const ROUNDS = 200;
/** Long enough for the agent's request to be parked, so that the wake-up is what is measured. */
const SETTLE_MS = 40;

const TOOLS = [
  { name: "refund", effect: "financial" },
  { name: "wire_transfer", effect: "financial" },
];

/** From the moment that the approval is sent to the moment that the waiting agent holds its task. */
export async function benchApproval(): Promise<Figure[]> {
  const postgresUrl = process.env.TEST_DATABASE_URL;
  if (!postgresUrl) {
    console.error("Skipped the approval's latency, which is measured on PostgreSQL: there is none.");
    return [];
  }
  const server = await startBuiltServer(postgresUrl);
  try {
    return [
      ...spread("A patch's approval reaches the agent", await rounds(server, false), 100),
      ...spread("A gated step's approval reaches the agent", await rounds(server, true), 100),
    ];
  } finally {
    await server.stop();
  }
}

async function rounds(server: BuiltServer, gated: boolean): Promise<number[]> {
  const samples: number[] = [];
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    const steps = Array.from({ length: 10 }, (_, index) => ({
      id: `s${index}`,
      tool: "refund",
      depends_on: index === 0 ? [] : [`s${index - 1}`],
      requires_approval: gated,
    }));
    const run = await server.agent<RunView>("/runs", { goal: "Refund ten orders", tools: TOOLS, steps });
    const approve = await (gated ? gateOf : patchOf)(server, run);
    const directive = server.agent<Directive>(`/runs/${run.id}/next`, { wait_s: 30 });
    await sleep(SETTLE_MS);
    const started = performance.now();
    const approved = approve();
    if ((await directive).action !== "execute") throw new Error("The agent was given no task");
    samples.push(performance.now() - started);
    await approved;
  }
  return samples.slice(WARM_UPS);
}

type Approve = () => Promise<unknown>;

async function patchOf({ operator, reviewer }: BuiltServer, run: RunView): Promise<Approve> {
  const operations = [{ operation: "MODIFY", target_step_id: "s0", new_step_definition: { tool: "wire_transfer" } }];
  const { id, digest } = await operator<PatchView>(`/runs/${run.id}/overrides`, { type: "REDIRECTION", operations });
  return () => reviewer(`/patches/${id}/approve`, { digest });
}

async function gateOf({ reviewer }: BuiltServer, run: RunView): Promise<Approve> {
  const path = `/escalations/${run.steps[0]?.escalation_id}`;
  const { digest } = await reviewer<{ digest: string }>(`${path}/claim`);
  return () => reviewer(`${path}/resolve`, { action: "approve", digest });
}
