import { buildServer } from "./lib/build.js";
import { succeeds } from "./lib/run.js";

await buildServer();
const args = ["--import", "tsx", "chaos/run.ts", ...process.argv.slice(2)];
process.exitCode = succeeds(process.execPath, args, { stdout: 1 }) ? 0 : 1;
