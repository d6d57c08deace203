// A process with some agents in it. Each does one run after another, and takes its run up again after a restart.
import { subscribe } from "node:diagnostics_channel";
import { existsSync } from "node:fs";
import type { ClientRequest, IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Signalbox, SignalboxError, ToolError, type ToolFunctions } from "../sdk";
import { Ledger, ofKind } from "./ledger";
import { chance, FRAIL, STEPS, TOOLS } from "./work";

export interface AgentsOrder {
  seed: number;
  url: string;
  keys: Record<string, string>;
  ledgerFile: string;
  /** Once this file exists, no new run begins. */
  closingFile: string;
}

const { seed, url, keys, ledgerFile, closingFile } = JSON.parse(process.env.CHAOS_ORDER ?? "") as AgentsOrder;
const ledger = new Ledger(ledgerFile);

subscribe("http.client.response.finish", (message) => {
  const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
  const attempt = /\/attempts\/([^/]+)\/result$/.exec(request.path)?.[1];
  if (attempt && response.statusCode === 200) ledger.write({ kind: "acknowledged", attempt });
  if (response.statusCode === 500) ledger.write({ kind: "server_error", path: request.path });
});

function functionsFor(name: string, runId: () => string): ToolFunctions {
  const work =
    (step: string): ToolFunctions[string] =>
    async (_, { attemptId: attempt }) => {
      if (step === FRAIL && chance(seed, name) < 0.2) throw new ToolError("No such address", { kind: "invalid" });
      await sleep(200 * chance(seed, name, step, "before"));
      ledger.write({ kind: "ran", run: runId(), step, attempt });
      await sleep(200 * chance(seed, name, step, "after"));
      return { attempt };
    };
  return Object.fromEntries(STEPS.map(({ id }) => [id, work(id)]));
}

async function doRun(signalbox: Signalbox, name: string): Promise<void> {
  const definition = { goal: "Pay for an order", external_id: name, tools: TOOLS };
  const functions = functionsFor(name, () => run.id);
  const run =
    chance(seed, name, "kind") < 0.5
      ? await signalbox.planRun({ ...definition, steps: STEPS }, functions)
      : await signalbox.openRun(definition, functions);
  ledger.write({ kind: "opened", run: run.id, name });
  if ("execute" in run) await run.execute();
  else if ((await run.read()).status !== "succeeded") {
    for (const { id, depends_on, ...call } of STEPS) await run.call({ call_id: id, ...call });
    await run.finish();
  }
  ledger.write({ kind: "finished", name });
}

async function work(agent: string, key: string): Promise<void> {
  const signalbox = new Signalbox({ url, key });
  let done = ofKind(ledger.read(), "finished").filter(({ name }) => name.startsWith(`${agent}/`)).length;
  // One run is always taken up, since a kill may have come between its creation and the ledger.
  for (let isOwed = true; isOwed || !existsSync(closingFile);) {
    try {
      await doRun(signalbox, `${agent}/${done}`);
      [done, isOwed] = [done + 1, false];
    } catch (error) {
      if (!(error instanceof SignalboxError)) throw error;
      if (error.code !== "unreachable") console.error(`${agent}/${done}: ${error.code}: ${error.message}`);
      isOwed = true;
      await sleep(500);
    }
  }
}

console.log("At work");
await Promise.all(Object.entries(keys).map(([agent, key]) => work(agent, key)));
