import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { beforeAll, test } from "vitest";
import { packageRoot } from "../lib/package-root";
import { findPostgres } from "../scripts/lib/postgres.js";
import { buildSignalbox } from "../test/support/cli";
import { findNginx } from "./nginx";

beforeAll(buildSignalbox);

// See vitest.config.ts for the flag. As many faults as there are kinds, so that each strikes once.
test.concurrent.for([
  { database: "PostgreSQL", options: "--faults 7" },
  { database: "the embedded database", options: "--faults 4 --embedded" },
])("a short round on $database has no violation", { timeout: 400_000 }, async ({ options }, { expect, skip }) => {
  skip(!findNginx() || !findPostgres(), "It needs nginx and PostgreSQL's server");
  const args = `--liftoff-only --import tsx chaos/run.ts --seed 1 --agents 4 ${options}`.split(" ");
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: packageRoot }).catch(
    (failure) => failure,
  );
  expect(stdout, stderr).toMatch(/^[1-9]\d* runs, [1-9]\d* results, [1-9]\d* decisions.*\n.*: 0 violations\.\n$/);
});
