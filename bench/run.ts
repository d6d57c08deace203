import { cpus } from "node:os";
import { benchApproval } from "./approval";
import { benchAudit } from "./audit";
import { benchChecks } from "./checks";
import { benchGraph } from "./graph";
import { benchHistory } from "./history";
import type { Figure } from "./measure";
import { benchPeers } from "./peers/compare";
import { benchQueue } from "./queue";
import { benchScale } from "./scale";
import { benchStart } from "./start";
import { benchTraces } from "./traces";
import { benchValidation } from "./validation";
import { benchWrapper } from "./wrapper";

const BENCHMARKS: Record<string, () => Figure[] | Promise<Figure[]>> = {
  approval: benchApproval,
  wrapper: benchWrapper,
  peers: benchPeers,
  scale: benchScale,
  queue: benchQueue,
  graph: benchGraph,
  history: benchHistory,
  audit: benchAudit,
  validation: benchValidation,
  checks: benchChecks,
  traces: benchTraces,
  start: benchStart,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const [name, measure] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}`);
  for (const { name: label, value, unit, target, least } of await measure()) {
    const missed = (target !== undefined && !(value < target)) || (least !== undefined && !(value >= least));
    const goal = target !== undefined ? `under ${target}` : least !== undefined && `${least} or more`;
    const verdict = goal ? `${missed ? "MISSED" : "met"}: ${goal}` : "";
    console.log(
      `  ${label.padEnd(64)} ${Number(value.toPrecision(3)).toString().padStart(7)} ${unit.padEnd(6)} ${verdict}`,
    );
    if (missed) process.exitCode = 1;
  }
}
