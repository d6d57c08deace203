import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { readSettings } from "../lib/server/settings";
import { halfOf, readCases, type Half } from "./case";
import { DEFAULT_TRACES, evaluateChecks, type CheckEvalOptions } from "./checks";
import { measure, PROCEDURES } from "./measure";
import { METHODS, type Method } from "./procedures/procedure";
import { DEFAULT_PLANS } from "./stage";
import { StoredReplies } from "./stored-replies";
import { describeMisses, summarise } from "./summary";

interface Options {
  half?: Half | "both";
  procedure?: string[];
  method: Method[];
  case?: string[];
  plans: string;
  replies: string;
  judge?: string;
  stored?: boolean;
  misses?: boolean;
}

const INCOMPLETE = 1;
const NO_MODEL = "No model is set: give OPENAI_API_KEY, or OPENAI_BASE_URL and SIGNALBOX_MODEL.";
const PATIENT_TIMEOUT_S = "1800";

async function evaluate(files: string[], options: Options): Promise<void> {
  const { half = files.length > 0 ? "both" : "held-out", procedure, case: ids } = options;
  const cases = (await readCases(files)).filter(
    (item) =>
      (half === "both" || halfOf(item) === half) &&
      (procedure?.includes(item.procedure) ?? true) &&
      (ids?.includes(item.id) ?? true),
  );
  if (cases.length === 0) throw new Error(`No case fits these options, with --half ${half}.`);
  if (existsSync(".env")) process.loadEnvFile();
  const { model } = readSettings({ SIGNALBOX_MODEL_TIMEOUT_S: PATIENT_TIMEOUT_S, ...process.env });
  if (!model && !options.method.includes("rules")) throw new Error(NO_MODEL);
  const { results, problems } = await measure({
    ...options,
    cases,
    methods: options.method,
    model,
    replies: new StoredReplies(options.replies),
    progress: console.error,
  });
  const labels = files.length > 0 ? "" : ", model-labelled";
  const heading = `${model ? `Model: ${model.name}.` : NO_MODEL} Cases: ${cases.length} (half: ${half}${labels}).`;
  console.log(
    [heading, ...(options.misses ? describeMisses(results) : []), ...summarise(results), ...problems].join("\n\n"),
  );
  if (problems.length > 0) process.exitCode = INCOMPLETE;
}

const program = new Command("npm run eval --");

program
  .command("procedures", { isDefault: true })
  .description("Measure the four procedures, with the rules alone and with the model that is set")
  .argument("[files...]", "cases, as `signalbox eval export` writes them (default: those in evals/cases)")
  .addOption(
    new Option("--half <half>", "(default: held-out, or both with files)").choices(["tuning", "held-out", "both"]),
  )
  .addOption(new Option("--procedure <names...>", "only these").choices(Object.keys(PROCEDURES)))
  .addOption(new Option("--method <names...>", "only these").choices(METHODS).default(METHODS))
  .option("--case <ids...>", "only these")
  .option("--plans <folder>", "holds the plans that the cases name", DEFAULT_PLANS)
  .option("--replies <file>", "keeps the model's replies", join(import.meta.dirname, "results/replies.jsonl"))
  .option("--judge <model>", "another model of the endpoint, to judge the reports")
  .option("--stored", "ask nothing, and score the replies that are kept")
  .option("--misses", "list the answers that are not right")
  .action(evaluate);

program
  .command("checks")
  .description("Measure the silent-failure rules on labelled tool calls")
  .argument("[folder]", "holds labels.jsonl and the trace files that it names", DEFAULT_TRACES)
  .addOption(new Option("--half <half>", "only the even or the odd runs of each file").choices(["even", "odd"]))
  .option("--misses", "list the calls on which the rules and the label disagree")
  .option("--unlabelled", "list the flagged calls that have no label")
  .action(async (folder: string, options: CheckEvalOptions) => console.log(await evaluateChecks(folder, options)));

await program.parseAsync().catch((error: Error) => program.error(error.message));
