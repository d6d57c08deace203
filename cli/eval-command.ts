import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { count } from "../lib/core/text";
import { SetupError } from "../lib/server/setup-error";

export function evalCommand(): Command {
  const command = new Command("eval").description("Work with cases for `npm run eval`").exitOverride();
  command
    .command("export")
    .description("Print approved and rejected patches, and overruled verdicts, as cases in JSON Lines")
    .action(exportCases);
  return command;
}

async function exportCases(): Promise<void> {
  const settings = (await import("../lib/server/settings")).readSettings(process.env);
  // Opening it would make an empty store.
  if (!settings.databaseUrl && !existsSync(join(settings.dataDir, "database"))) {
    throw new SetupError(`There is no store in ${settings.dataDir}. Set DATABASE_URL or SIGNALBOX_DATA_DIR.`);
  }
  let cases = 0;
  await (
    await import("./call-api")
  ).readApi(settings, "/eval/cases", async ({ body }) => {
    for await (const piece of body as unknown as AsyncIterable<Uint8Array>) {
      cases += piece.filter((byte) => byte === 0x0a).length;
      if (!process.stdout.write(piece)) await once(process.stdout, "drain");
    }
  });
  console.error(`Exported ${count(cases, "case")}.`);
}
