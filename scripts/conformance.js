import { buildServer } from "./lib/build.js";
import { providePostgres } from "./lib/postgres.js";
import { providePython } from "./lib/python.js";
import { must, toolSucceeds } from "./lib/run.js";

await buildServer();
const env = { PYTHON: await providePython(), TEST_DATABASE_URL: await providePostgres() };
must(env.PYTHON, "Finding Python 3.10 or later");
const args = ["test/conformance/run.ts", ...process.argv.slice(2)];
must(toolSucceeds("tsx", "tsx", args, { env, stdout: 1 }), "The check against the OpenAPI document");
