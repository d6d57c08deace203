import { randomInt } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { count } from "../lib/core/text";
import { findPostgres, startPostgres } from "../scripts/lib/postgres.js";
import { findNginx } from "./nginx";
import { playRound } from "./round";
import { startUnsafePostgres } from "./unsafe-postgres";

const MOST_SHOWN = 30;

function whole(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a whole number above 0.");
  return Number(text);
}

const program: Command = new Command("npm run chaos --")
  .description("Break servers, agents and the database while they work, and check that nothing is lost or repeated")
  .option("--seed <number>", "fixes the order of the faults and their victims, but not their timing", whole)
  .option("--faults <number>", "how many", whole, 100)
  .option("--agents <number>", "how many at once", whole, 200)
  .option("--embedded", "one server on the embedded database, in place of two on PostgreSQL")
  .option("--unsafe-commits", "let PostgreSQL lose commits in a crash, to see the check fail")
  .parse();
const options = program.opts<{
  seed?: number;
  faults: number;
  agents: number;
  embedded?: true;
  unsafeCommits?: true;
}>();
const { seed = randomInt(1, 1e6), faults, agents } = options;

const nginx = findNginx() ?? program.error("Install nginx first.", { exitCode: 2 });
const start = options.unsafeCommits ? startUnsafePostgres : startPostgres;
const postgres = options.embedded
  ? null
  : await start(findPostgres() ?? program.error("Install PostgreSQL's server first.", { exitCode: 2 }));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

const folder = mkdtempSync(join(tmpdir(), "signalbox-chaos-"));
console.error(`Seed ${seed}. The ledger and the logs are in ${folder}, and are kept if the round fails.`);
const violations = await playRound({ seed, faults, agents, folder, nginx, postgres });
for (const violation of violations.slice(0, MOST_SHOWN)) console.log(violation);
console.log(
  `Seed ${seed}, ${count(faults, "fault")}, ${count(agents, "agent")}: ${count(violations.length, "violation")}.`,
);
if (violations.length === 0) rmSync(folder, { recursive: true });
process.stdout.write("", () => process.exit(violations.length === 0 ? 0 : 1));
