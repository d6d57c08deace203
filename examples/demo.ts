// What `signalbox demo` starts: the example agents side by side, each in a process of its own.
import { fork } from "node:child_process";
import { extname } from "node:path";
import { folder } from "./shop/files";

function start(agent: string, key: string | undefined, args: string[] = []): void {
  const file = new URL(`./${agent}${extname(import.meta.url)}`, import.meta.url);
  fork(file, args, { env: { ...process.env, SIGNALBOX_KEY: key, SIGNALBOX_EXAMPLE_DIR: folder } });
}

for (const order of ["1042", "1043", "1044", "1045", "1046"]) {
  start("refund-agent", process.env.SIGNALBOX_REFUND_KEY, [order]);
}
start("inventory-agent", process.env.SIGNALBOX_LOOP_KEY);
start("research-agent", process.env.SIGNALBOX_RESEARCH_KEY);
start("pipeline-agent", process.env.SIGNALBOX_PIPELINE_KEY);

// An orphan gets a new parent. The agents stop in turn, when their channel to this process closes.
const parent = process.ppid;
setInterval(() => {
  if (process.ppid !== parent) process.exit();
}, 500).unref();
