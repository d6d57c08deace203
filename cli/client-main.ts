#!/usr/bin/env node
// The command line of the client's tarball, which has no server in it.
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { mcpCommand } from "../sdk/mcp/command";

const WRONG_CALL = 2;

const program = new Command("signalbox")
  .description("The client of Signalbox. The server's commands are in the full package")
  .version(version)
  .showHelpAfterError("Add --help to see how it is called.")
  .exitOverride();
program.addCommand(mcpCommand().copyInheritedSettings(program));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : WRONG_CALL;
}
// Standard input, or a request that was given up, would keep the process alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
