import { setTimeout as sleep } from "node:timers/promises";
import type { EscalationView } from "../../lib/contract/escalations";
import type { RunView } from "../../lib/contract/runs";
import { Signalbox } from "../../sdk/index";
import type { BuiltServer } from "../built-server";
import { timeChain } from "../chain";
import { residentMb } from "../process-use";
import { WORKLOAD, type Measured } from "./workload";

export async function measureSignalbox(server: BuiltServer): Promise<Measured> {
  const signalbox = new Signalbox({ url: server.url, key: server.agentKey });
  const loads: Measured["loads"] = [];
  for (const atOnce of WORKLOAD.at_once) {
    await underLoad(signalbox, atOnce, WORKLOAD.warm_up_s);
    loads.push(await underLoad(signalbox, atOnce, WORKLOAD.measure_s));
  }
  const memory_mb = { server: residentMb(server.pid) };
  const resume_ms: number[] = [];
  while (resume_ms.length < WORKLOAD.pauses) resume_ms.push(await pauseAndResume(signalbox, server));
  return { loads, resume_ms, memory_mb };
}

async function underLoad(signalbox: Signalbox, atOnce: number, seconds: number): Promise<Measured["loads"][number]> {
  const started = performance.now();
  const step_ms: number[] = [];
  async function lane(): Promise<void> {
    while (performance.now() - started < seconds * 1000) step_ms.push(...(await timeChain(signalbox, WORKLOAD.steps)));
  }
  await Promise.all(Array.from({ length: atOnce }, lane));
  return { steps_per_s: step_ms.length / ((performance.now() - started) / 1000), step_ms };
}

async function pauseAndResume(signalbox: Signalbox, { url, agentKey, reviewer }: BuiltServer): Promise<number> {
  let resumed = NaN;
  const plan = { goal: "Wait", tools: [{ name: "act" }], steps: [{ id: "act", tool: "act", requires_approval: true }] };
  const run = await signalbox.planRun(plan, { act: () => (resumed = performance.now()) });
  const headers = { authorization: `Bearer ${agentKey}` };
  const { steps } = (await (await fetch(`${url}/api/v1/runs/${run.id}`, { headers })).json()) as RunView;
  const path = `/escalations/${steps[0]?.escalation_id}`;
  const { digest } = await reviewer<EscalationView>(`${path}/claim`);
  const finished = run.execute();
  await sleep(WORKLOAD.pause_s * 1000);
  const decided = performance.now();
  await Promise.all([reviewer(`${path}/resolve`, { action: "approve", digest }), finished]);
  return resumed - decided;
}
