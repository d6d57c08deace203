import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const RESTART_MS = 300;

const running = new Set<ChildProcess>();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));

/** A program that is started again unless it ends well, as an orchestrator would do. Only its own child is killed. */
export class Supervised {
  /** What the present process has printed. Null while there is none. */
  printed: string | null = null;
  /** How often it failed by itself after it had printed something. */
  crashes = 0;
  hasEnded = false;
  readonly #supervising: Promise<void>;
  #child: ChildProcess | undefined;
  #isStopping = false;

  constructor(program: string, args: string[], options: { cwd: string; env: Record<string, string>; log: string }) {
    const log = openSync(options.log, "a");
    const env = { ...options.env, NODE_ENV: "production" as const };
    this.#supervising = this.#supervise(() =>
      spawn(program, args, { cwd: options.cwd, env, stdio: ["ignore", "pipe", log] }),
    );
  }

  async kill(signal: NodeJS.Signals): Promise<void> {
    const child = this.#child;
    if (child?.kill(signal)) await once(child, "exit");
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.kill("SIGTERM");
    await this.#supervising;
  }

  async #supervise(start: () => ChildProcess): Promise<void> {
    while (!this.#isStopping) {
      const child = (this.#child = start());
      running.add(child);
      this.printed = "";
      child.stdout?.on("data", (text: Buffer) => void (this.#child === child && (this.printed += text.toString())));
      const [code] = (await once(child, "exit")) as [number | null];
      running.delete(child);
      if (code !== 0 && !child.killed && this.printed) this.crashes++;
      [this.#child, this.printed] = [undefined, null];
      if (code === 0 && !child.killed) break;
      await sleep(RESTART_MS);
    }
    this.hasEnded = true;
  }
}
