import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { Refusal } from "../lib/core/refusal";
import { SetupError } from "../lib/server/setup-error";
import manifest from "../package.json";
import { addAccessCommands } from "./access-commands";
import { evalCommand } from "./eval-command";
import { addBackupCommands } from "./backup-commands";
import { migrateCommand } from "./migrate";
import type { VerifyOptions } from "./verify";
import { mcpCommand } from "../sdk/mcp/command";

const WRONG_CALL = 2;

// PGlite and Prisma are WebAssembly. By default, V8 spends seconds on optimising what runs only at start-up.
setFlagsFromString("--wasm-tiering-budget=200000000");
// By default, the heap grows to four times what is in use before it is collected, which a long export can reach.
setFlagsFromString("--heap-growing-percent=100");

function portOption(): Option {
  return new Option("--port <number>", "0 for any free port (default: PORT, or 3000)").argParser((text) => {
    if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected 0 to 65535.");
    return text;
  });
}

// Each command loads its own code, so that --help and the offline commands start at once.
const program = new Command("signalbox")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help to see how it is called.")
  .exitOverride();

program
  .command("serve")
  .description("Migrate the database, and serve the API and the console")
  .addOption(portOption())
  .option("--host <host>", "the address to listen on", "127.0.0.1")
  .action(async (options: { port?: string; host: string }) => (await import("./serve")).serve(options));

program
  .command("demo")
  .description("Serve a throwaway store on this machine, with example agents at work")
  .addOption(portOption())
  .action(async (options: { port?: string }) => (await import("./demo")).demo(options));

program.addCommand(migrateCommand().copyInheritedSettings(program));

addBackupCommands(program);

addAccessCommands(program);

program
  .command("check")
  .description("Find silent failures in a trace. Exits with 1 on a finding, and with 2 if any of it is unreadable")
  .argument("<file>", "OpenAI, Anthropic, LangChain or OTLP JSON, or - for standard input")
  .option("--json", "print one report a line, one for each run")
  .option("--modes <file>", "a JSON file of failure modes to add or turn off")
  .action(async (file: string, options: { json?: boolean; modes?: string }) =>
    (await import("./check")).check(file, options),
  );

program
  .command("audit")
  .description("Work with the audit log")
  .command("verify")
  .description("Verify an export, or with no file the database. Exits with 1 and names the first bad event")
  .argument("[file]", "a JSON Lines export, or - for standard input")
  .option("--checkpoint <file>", "a checkpoint that was kept earlier, from which the log must have only grown")
  .option("--key <file>", "the public keys, one on each line, that may have signed the checkpoints")
  .option("--partial", "allow a filtered export, with gaps in its streams and less than the checkpoint covers")
  .action(async (file: string | undefined, options: VerifyOptions) => (await import("./verify")).verify(file, options));

program.addCommand(evalCommand().copyInheritedSettings(program));

program.addCommand(mcpCommand().copyInheritedSettings(program));

try {
  if (existsSync(".env")) process.loadEnvFile();
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
  else {
    console.error(error instanceof SetupError || error instanceof Refusal ? error.message : error);
    process.exitCode = WRONG_CALL;
  }
}
// Jobs that a shutdown gave up on would keep the process alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
