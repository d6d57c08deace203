import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "signalbox-package-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The last line of standard output. A failure shows all that the program printed. */
export async function run(cwd: string, program: string, args: string[], env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: Infinity };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout.trim().split("\n").at(-1)!;
}

/** A project outside the checkout, with Signalbox installed from a tarball or a git address, in place of any before. */
export async function projectWith(source: string, folder = scratchFolder()) {
  rmSync(join(folder, "node_modules", "signalbox"), { recursive: true, force: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  await run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--allow-git=root", source]);
  const installed = join(folder, "node_modules", "signalbox");
  return {
    folder,
    installed,
    bin: join(folder, "node_modules", ".bin", "signalbox"),
    files: readdirSync(installed, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(installed, join(entry.parentPath, entry.name)))
      .filter((file) => !file.startsWith("node_modules")),
    /** Runs a module in the project, as its own code would be run. */
    node: (source: string, env = {}) => run(folder, process.execPath, ["--input-type=module", "-e", source], env),
  };
}

export type Project = Awaited<ReturnType<typeof projectWith>>;
