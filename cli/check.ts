import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { checkRun } from "../lib/core/check/check-run";
import { DEFAULT_CHECK_SETTINGS } from "../lib/core/check/failure-mode";
import { isFinding } from "../lib/core/check/report";
import { checkedRunOf } from "../lib/core/trace/checked-run";
import { SetupError } from "../lib/server/setup-error";
import { readTraces } from "../lib/traces/read-traces";
import { readModes } from "./check-modes";
import { Progress } from "./check-progress";
import { describeRun, describeTotals, printable, type Totals } from "./check-report";

const [CLEAN, FINDING, INCOMPLETE] = [0, 1, 2];

export async function check(file: string, options: { json?: boolean; modes?: string }): Promise<void> {
  const settings = options.modes === undefined ? DEFAULT_CHECK_SETTINGS : await readModes(options.modes);
  const source = file === "-" ? "standard input" : file;
  const totals: Totals = { runs: 0, calls: 0, runsWithFindings: 0, findings: 0, damaged: 0 };
  const progress = new Progress(process.stderr);
  // A failed write is handled where it is awaited.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

  let isHeard = true;
  for await (const item of itemsOf(file, source, progress)) {
    if (item.kind === "damaged") {
      totals.damaged += 1;
      progress.clear();
      await write(process.stderr, `${printable(`${source}, line ${item.line}: ${item.message}.`)}\n`);
      continue;
    }
    const report = checkRun(checkedRunOf(item.run), settings);
    const findings = report.steps.filter(isFinding).length;
    totals.runs += 1;
    totals.calls += report.steps.length;
    totals.findings += findings;
    totals.runsWithFindings += Number(findings > 0);
    if (options.json || findings > 0) {
      if (process.stdout.isTTY) progress.clear();
      const text = options.json ? printable(JSON.stringify(report)) : describeRun(item.run, report);
      isHeard = await write(process.stdout, `${text}\n`);
      if (!isHeard) break;
    }
    progress.countRun();
  }
  if (isHeard && !options.json) await write(process.stdout, `${describeTotals(totals)}\n`);
  process.exitCode = totals.findings > 0 ? FINDING : totals.damaged > 0 || !isHeard ? INCOMPLETE : CLEAN;
}

async function* itemsOf(file: string, source: string, progress: Progress): ReturnType<typeof readTraces> {
  try {
    if (file === "-") yield* readTraces(progress.follow(process.stdin, 0));
    else {
      const { size } = await stat(file);
      yield* readTraces(progress.follow(createReadStream(file), size));
    }
  } catch (cause) {
    throw new SetupError(printable(`${source}: ${(cause as Error).message}`), { cause });
  } finally {
    progress.clear();
  }
}

/** Waits until the text is taken, so that a slow reader slows the check. False when the reader has gone. */
function write(stream: NodeJS.WriteStream, text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    stream.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error || error.code === "EPIPE") resolve(!error);
      else reject(new SetupError(`The report cannot be written: ${error.message}`));
    });
  });
}
