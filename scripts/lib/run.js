import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..", "..");

export function readJson(...path) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}

/** Says whether a program succeeded. Set-up writes to standard error; pass `stdout: 1` for results. */
export function succeeds(program, args, { env = {}, stdout = 2, shell = false, cwd = root } = {}) {
  const stdio = ["inherit", stdout, "inherit"];
  return spawnSync(program, args, { cwd, env: { ...process.env, ...env }, stdio, shell }).status === 0;
}

/** The script behind the command of an installed package. */
export function toolPath(packageName, command) {
  const folder = join(root, "node_modules", packageName);
  const { bin } = readJson(folder, "package.json");
  return join(folder, bin[command] ?? bin);
}

export function toolSucceeds(packageName, command, args, options) {
  return succeeds(process.execPath, [toolPath(packageName, command), ...args], options);
}

export function npmSucceeds(args, options) {
  return succeeds("npm", args, { shell: process.platform === "win32", ...options });
}

/** Runs a module in the Python client's folder. */
export function pythonSucceeds(python, args) {
  return succeeds(python, ["-m", ...args], { cwd: join(root, "sdk", "python"), stdout: 1 });
}

/** The program has already said what went wrong, so this ends the script with one line and no stack. */
export function must(succeeded, what) {
  if (succeeded) return;
  console.error(`${what} failed.`);
  process.exit(1);
}
