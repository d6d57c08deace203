import { Command } from "commander";
import { SetupError } from "../lib/server/setup-error";

export function migrateCommand(): Command {
  return new Command("migrate")
    .description("Bring the PostgreSQL database in DATABASE_URL up to date, as the owner of its tables")
    .option("--grant <role>", "give this role what a server needs, and no right to change the audit log")
    .option("--index-text", "make the search for text in a long history quick, at a cost to each step")
    .action(migrate);
}

// It reads no other setting, so that whoever migrates need not know the server's secrets.
async function migrate({ grant, indexText }: { grant?: string; indexText?: boolean }): Promise<void> {
  const url = process.env.DATABASE_URL ?? "";
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new SetupError("Set DATABASE_URL to a postgres:// address. The embedded database migrates itself.");
  }
  const applied = await (await import("../lib/server/database/set-up")).setUpDatabase(url, grant, indexText);
  console.log(applied.length > 0 ? `Applied ${applied.join(", ")}.` : "No migration was pending.");
  if (indexText) console.log("The history's text is indexed.");
  if (grant !== undefined) console.log(`The role "${grant}" can serve, and can only add to the audit log.`);
}
