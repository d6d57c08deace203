import { Command } from "commander";
import { DEFAULT_TRACES, evaluateChecks, type CheckEvalOptions } from "./checks";

const program = new Command("npm run eval --");

program
  .command("checks")
  .description("Measure the silent-failure rules on labelled tool calls")
  .argument("[folder]", "holds labels.jsonl and the trace files that it names", DEFAULT_TRACES)
  .addOption(
    program.createOption("--half <half>", "only the even or the odd runs of each file").choices(["even", "odd"]),
  )
  .option("--misses", "list the calls on which the rules and the label disagree")
  .option("--unlabelled", "list the flagged calls that have no label")
  .action(async (folder: string, options: CheckEvalOptions) => console.log(await evaluateChecks(folder, options)));

await program.parseAsync().catch((error: Error) => program.error(error.message));
