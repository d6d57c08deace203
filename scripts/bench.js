import { buildAll } from "./lib/build.js";
import { provideChromium } from "./lib/chromium.js";
import { providePostgres } from "./lib/postgres.js";
import { must, toolSucceeds } from "./lib/run.js";

await buildAll();
const env = {
  SIGNALBOX_CHROMIUM: await provideChromium(),
  TEST_DATABASE_URL: await providePostgres({ durable: true }),
};
must(toolSucceeds("tsx", "tsx", ["bench/run.ts", ...process.argv.slice(2)], { env, stdout: 1 }), "The benchmark");
