// What `signalbox demo` starts: the example agents side by side, each in a process of its own.
import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { folder, readRecords } from "./shop/files";

const REFUND_ATTEMPTS = 3;

function start(agent: string, key: string | undefined, args: string[] = []): ChildProcess {
  const file = new URL(`./${agent}${extname(import.meta.url)}`, import.meta.url);
  return fork(file, args, { env: { ...process.env, SIGNALBOX_KEY: key, SIGNALBOX_EXAMPLE_DIR: folder } });
}

async function refundAttempts(): Promise<number> {
  return (await readRecords<{ tool: string }>("calls.jsonl")).filter(({ tool }) => tool === "card_refund").length;
}

// An orphan gets a new parent. The agents stop in turn, when their channel to this process closes.
const parent = process.ppid;
setInterval(() => {
  if (process.ppid !== parent) process.exit();
}, 500).unref();

// Of equally urgent items the oldest is first, so order 1042 is left to get stuck before the others start.
const first = start("refund-agent", process.env.SIGNALBOX_REFUND_KEY, ["1042"]);
while (first.connected && (await refundAttempts()) < REFUND_ATTEMPTS) await sleep(50);

for (const order of ["1043", "1044", "1045", "1046"]) start("refund-agent", process.env.SIGNALBOX_REFUND_KEY, [order]);
start("inventory-agent", process.env.SIGNALBOX_LOOP_KEY);
start("research-agent", process.env.SIGNALBOX_RESEARCH_KEY);
start("pipeline-agent", process.env.SIGNALBOX_PIPELINE_KEY);
start("shipping-agent", process.env.SIGNALBOX_SHIPPING_KEY);
