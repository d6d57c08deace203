// `npm test`: sets up what is missing, runs every test, and ends with one line of totals.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildAll } from "./lib/build.js";
import { provideChromium } from "./lib/chromium.js";
import { providePostgres } from "./lib/postgres.js";
import { providePython } from "./lib/python.js";
import { must, root, toolPath, toolSucceeds } from "./lib/run.js";

const PACKAGE_TESTS = "test/package";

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
  const counts = existsSync(report) ? countsOf(readFileSync(report, "utf8")) : { passed: 0, failed: 1, skipped: 0 };
  totals.passed += counts.passed;
  totals.failed += counts.failed || Number(!succeeded);
  totals.skipped += counts.skipped;
}

function vitestArgs(report, ...filters) {
  return ["run", "--reporter=default", "--reporter=json", `--outputFile.json=${report}`, ...filters];
}

function vitestCounts(text) {
  const { numPassedTests, numFailedTests, numPendingTests, numTodoTests } = JSON.parse(text);
  return { passed: numPassedTests, failed: numFailedTests, skipped: numPendingTests + numTodoTests };
}

function runVitest(env) {
  const report = join(reports, "vitest.json");
  const args = vitestArgs(report, `--exclude=${PACKAGE_TESTS}/**`);
  add(toolSucceeds("vitest", "vitest", args, { env, stdout: 1 }), report, vitestCounts);
}

/** Starts a runner beside the others. The function that is returned waits for it, prints its output and counts it. */
function startAside(program, args, options, report, countsOf) {
  const output = openSync(`${report}.log`, "w");
  const exited = once(spawn(program, args, { ...options, stdio: ["ignore", output, output] }), "exit");
  return async () => {
    const [code] = await exited;
    console.log(readFileSync(`${report}.log`, "utf8"));
    add(code === 0, report, countsOf);
  };
}

function startPackageTests() {
  const report = join(reports, "package.json");
  const args = [toolPath("vitest", "vitest"), ...vitestArgs(report, PACKAGE_TESTS)];
  return startAside(process.execPath, args, { cwd: root }, report, vitestCounts);
}

function startPytest(python, env) {
  const report = join(reports, "pytest.xml");
  const options = { cwd: join(root, "sdk", "python"), env: { ...process.env, ...env } };
  return startAside(python, ["-m", "pytest", `--junitxml=${report}`], options, report, (xml) => {
    const count = (name) => Number(new RegExp(`<testsuite [^>]*?\\b${name}="(\\d+)"`).exec(xml)[1]);
    const failed = count("failures") + count("errors");
    return { passed: count("tests") - failed - count("skipped"), failed, skipped: count("skipped") };
  });
}

function runPlaywright(env) {
  const report = join(reports, "playwright.json");
  const options = { env: { ...env, PLAYWRIGHT_JSON_OUTPUT_FILE: report }, stdout: 1 };
  add(toolSucceeds("@playwright/test", "playwright", ["test", "--reporter=list,json"], options), report, (text) => {
    const { expected, flaky, unexpected, skipped } = JSON.parse(text).stats;
    return { passed: expected + flaky, failed: unexpected, skipped };
  });
}

await buildAll();
const env = { SIGNALBOX_CHROMIUM: await provideChromium(), TEST_DATABASE_URL: await providePostgres() };
if (!env.TEST_DATABASE_URL) {
  notes.push("Skipped the tests on PostgreSQL: install its server, or set TEST_DATABASE_URL, to run them too.");
}
const python = await providePython();
if (!python) notes.push("Skipped the tests of the Python client: install Python 3.10 or later to run them too.");

// The package's tests and pytest each use one core at most, and often wait, so neither gets the machine to itself.
const finishPackageTests = startPackageTests();
runVitest(env);
const finishPytest = python && startPytest(python, env);
if (env.SIGNALBOX_CHROMIUM) runPlaywright(env);
await finishPackageTests();
await finishPytest?.();
must(env.SIGNALBOX_CHROMIUM, "Set SIGNALBOX_CHROMIUM to run the browser tests: installing Chromium");
process.exitCode = totals.failed > 0 ? 1 : 0;
