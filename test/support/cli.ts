import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageRoot } from "../../lib/package-root";

type Env = Record<string, string>;

// See vitest.config.ts.
const NO_WASM_OPTIMISER = "--liftoff-only";

/** `npm test` has done this already. It is for a file that is run alone. */
export function buildSignalbox() {
  execFileSync(process.execPath, ["scripts/build.js", "--server"], { cwd: packageRoot });
}

/** Starts the built command line. Of the real environment, it sees only PATH. */
export function spawnSignalbox(args: string[], env: Env = {}, cwd = tmpdir()) {
  const child = spawn(process.execPath, [NO_WASM_OPTIMISER, join(packageRoot, "bin", "signalbox.js"), ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env } as unknown as NodeJS.ProcessEnv,
  });
  return watch(child);
}

/** Collects what a `signalbox` process prints. */
export function watch(child: ChildProcessWithoutNullStreams) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => (output[name] += text));
  }
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...output }));
  return {
    stdin: child.stdin,
    output,
    ended,
    /** Waits for standard output to match. */
    async printed(pattern: RegExp) {
      while (!pattern.test(output.stdout)) {
        const outcome = await Promise.race([once(child.stdout, "data"), ended]);
        if ("code" in outcome) throw new Error(`signalbox ended before it printed ${pattern}:\n${output.stderr}`);
      }
      return pattern.exec(output.stdout)![0];
    },
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return ended;
    },
  };
}

export function runSignalbox(args: string[], env?: Env, cwd?: string) {
  return spawnSignalbox(args, env, cwd).ended;
}
