import { readFile } from "node:fs/promises";
import { checkSettingsFaults, checkSettingsSchema, type CheckSettings } from "../lib/core/check/failure-mode";
import { parseJson, type Json } from "../lib/core/json";
import { faultsFromZod } from "../lib/core/refusal";
import { SetupError } from "../lib/server/setup-error";
import { printable } from "./check-report";

export async function readModes(file: string): Promise<CheckSettings> {
  const refusal = (messages: string[]): SetupError =>
    new SetupError(messages.map((message) => printable(`--modes ${file}: ${message}`)).join("\n"));
  let value: Json;
  try {
    value = parseJson(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)));
  } catch (error) {
    throw refusal([(error as Error).message]);
  }
  const parsed = checkSettingsSchema.safeParse(value);
  const faults = parsed.success ? checkSettingsFaults(parsed.data) : faultsFromZod(parsed.error);
  if (!parsed.success || faults.length > 0) throw refusal(faults.map(({ message }) => message));
  return parsed.data;
}
