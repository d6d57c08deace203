import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..", "..");

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

/** Says whether a program succeeded. Set-up writes to standard error; pass `stdout: 1` for results. */
export function succeeds(program, args, { env = {}, stdout = 2, shell = false } = {}) {
  const stdio = ["inherit", stdout, "inherit"];
  return spawnSync(program, args, { cwd: root, env: { ...process.env, ...env }, stdio, shell }).status === 0;
}

/** Runs the command of an installed package. */
export function toolSucceeds(packageName, command, args, options) {
  const folder = join(root, "node_modules", packageName);
  const { bin } = readJson(folder, "package.json");
  return succeeds(process.execPath, [join(folder, bin[command] ?? bin), ...args], options);
}

/** The program has already said what went wrong, so this ends the script with one line and no stack. */
export function must(succeeded, what) {
  if (succeeded) return;
  console.error(`${what} failed.`);
  process.exit(1);
}
