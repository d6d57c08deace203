// `npm test`: sets up what is missing, runs every test, and ends with one line of totals.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildAll } from "./lib/build.js";
import { provideChromium } from "./lib/chromium.js";
import { providePostgres } from "./lib/postgres.js";
import { must, readJson, toolSucceeds } from "./lib/run.js";

const totals = { passed: 0, failed: 0, skipped: 0 };
const notes = [];
const reports = mkdtempSync(join(tmpdir(), "signalbox-reports-"));

// However this script ends, the last line says so: a failed set-up counts as one failure.
process.on("exit", (code) => {
  rmSync(reports, { recursive: true });
  const { passed, failed, skipped } = totals;
  const counts = `${passed} passed, ${failed || Number(code !== 0)} failed${skipped ? `, ${skipped} skipped` : ""}`;
  console.log(["", ...notes, counts].join("\n"));
});

/** A runner that crashed, or failed outside any test, counts as one failure. */
function add(succeeded, report, countsOf) {
  const counts = existsSync(report) ? countsOf(readJson(report)) : { passed: 0, failed: 1, skipped: 0 };
  totals.passed += counts.passed;
  totals.failed += counts.failed || Number(!succeeded);
  totals.skipped += counts.skipped;
}

function runVitest(env) {
  const report = join(reports, "vitest.json");
  const args = ["run", "--reporter=default", "--reporter=json", `--outputFile.json=${report}`];
  add(toolSucceeds("vitest", "vitest", args, { env, stdout: 1 }), report, (result) => ({
    passed: result.numPassedTests,
    failed: result.numFailedTests,
    skipped: result.numPendingTests + result.numTodoTests,
  }));
}

function runPlaywright(env) {
  const report = join(reports, "playwright.json");
  const options = { env: { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: report }, stdout: 1 };
  add(
    toolSucceeds("@playwright/test", "playwright", ["test", "--reporter=list,json"], options),
    report,
    ({ stats }) => ({
      passed: stats.expected + stats.flaky,
      failed: stats.unexpected,
      skipped: stats.skipped,
    }),
  );
}

await buildAll();
const env = { SIGNALBOX_CHROMIUM: await provideChromium(), TEST_DATABASE_URL: await providePostgres() };
if (!env.TEST_DATABASE_URL) {
  notes.push("Skipped the tests on PostgreSQL: install its server, or set TEST_DATABASE_URL, to run them too.");
}
runVitest(env);
must(env.SIGNALBOX_CHROMIUM, "Set SIGNALBOX_CHROMIUM to run the browser tests: installing Chromium");
runPlaywright(env);
process.exitCode = totals.failed > 0 ? 1 : 0;
