import type { Command } from "commander";

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("Write the whole store to a file, also while a server runs. The file holds secrets")
    .argument("<file>", "a new file, or - for standard output")
    .action(async (file: string) => (await import("./backup")).backup(file));

  program
    .command("restore")
    .description("Fill an empty database from a backup: PostgreSQL if DATABASE_URL is set, or else the embedded one")
    .argument("<file>", "a backup of either kind of database, or - for standard input")
    .action(async (file: string) => (await import("./restore")).restore(file));
}
