import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { EscalationView, ResolveAnswer } from "../lib/contract/escalations";
import type { PatchView } from "../lib/contract/patches";
import { Connection } from "../sdk/connection";
import { SignalboxError } from "../sdk/errors";
import { ofKind, type Ledger } from "./ledger";
import { chance } from "./work";

const LOOK_EVERY_MS = 300;

/** Works the queue until `signal` aborts. Several race for the same items, and approve each other's patches. */
export async function operate(url: string, token: string, ledger: Ledger, signal: AbortSignal): Promise<void> {
  setMaxListeners(0, signal);
  const connection = new Connection(url, token);
  const list = async <Item>(path: string): Promise<Item[]> =>
    (await connection.request<{ data: Item[] }>("GET", path, { cancel: signal })).data;
  const post = <Answer>(path: string, body: object): Promise<Answer> =>
    connection.request("POST", path, { body: JSON.stringify(body), cancel: signal });

  async function resolve(item: EscalationView): Promise<void> {
    const { id, run_id: run, step_id: step, digest } = item;
    const decision = decide(item, ledger);
    ledger.write({ kind: "deciding", run, step, id, action: decision.action });
    const { escalation, patch } = await post<ResolveAnswer>(`/escalations/${id}/resolve`, { ...decision, digest });
    if (escalation.resolution) ledger.write({ kind: "decided", id, outcome: escalation.resolution.action });
    if (patch?.status === "applied") ledger.write({ kind: "decided", id: patch.id, outcome: patch.status });
  }

  async function approve({ id, digest }: PatchView): Promise<void> {
    const { status } = await post<PatchView>(`/patches/${id}/approve`, { digest });
    ledger.write({ kind: "decided", id, outcome: status });
  }

  function passOver(error: unknown): void {
    if (signal.aborted) return;
    if (!(error instanceof SignalboxError)) throw error;
    if (error.status === 500) ledger.write({ kind: "server_error", path: "an operator's request" });
    // Another was quicker, or the patch is this operator's own.
    else if (error.status !== 409 && error.status !== 403) console.error(`An operator: ${error.message}`);
  }

  async function lookOnce(): Promise<void> {
    const items = await list<EscalationView>("/escalations?status=open&limit=50");
    await Promise.all(items.map((item) => resolve(item).catch(passOver)));
    const patches = await list<PatchView>("/patches?status=proposed&limit=50");
    await Promise.all(patches.map((patch) => approve(patch).catch(passOver)));
  }

  while (await sleep(LOOK_EVERY_MS, true, { signal }).catch(() => false)) await lookOnce().catch(passOver);
}

function decide(item: EscalationView, ledger: Ledger): { action: string; output?: object } {
  switch (item.reason) {
    case "APPROVAL_REQUIRED":
      return { action: chance(item.id) < 0.1 ? "reject" : "approve" };
    case "OUTCOME_UNKNOWN": {
      // As a person would, this looks in the other system whether the call went through.
      const ran = ofKind(ledger.read(), "ran").find(({ run, step }) => run === item.run_id && step === item.step_id);
      return ran ? { action: "provide_output", output: { attempt: ran.attempt } } : { action: "retry" };
    }
    default:
      return { action: item.allowed_actions.includes("accept") ? "accept" : "skip" };
  }
}
