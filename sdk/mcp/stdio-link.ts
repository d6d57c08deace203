import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawn from "cross-spawn";
import { SignalboxError } from "../errors";
import { describe } from "../failure";
import type { Link } from "./link";
import { type Line, linesOf } from "./messages";

export interface ServerCommand {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

// Twice this is under the four seconds after which the official client kills the proxy.
const GRACE_MS = 1000;

/** Starts the server. With the agent's key, it could report results and make calls in the agent's name. */
export async function startServer(command: ServerCommand, key: string, receive: (line: Line) => void): Promise<Link> {
  const { program, args } = command;
  const kept = Object.entries(command.env).filter(([name, value]) => name !== "SIGNALBOX_KEY" && !value?.includes(key));
  const child = spawn(program, args, {
    env: Object.fromEntries(kept) as NodeJS.ProcessEnv,
    stdio: ["pipe", "pipe", "inherit"],
    windowsHide: true,
  }) as ChildProcessByStdio<Writable, Readable, null>;
  await once(child, "spawn").catch((cause: unknown) => {
    throw new SignalboxError("not_configured", `Cannot start the MCP server: ${describe(cause)}`, { cause });
  });
  // A failed write rejects its own `send`.
  child.stdin.on("error", () => {});

  const reading = (async () => {
    for await (const line of linesOf(child.stdout)) receive(line);
  })();
  const ended = once(child, "exit").then(async ([code]) => {
    // A process that the server started may hold the pipe open.
    await Promise.race([reading, sleep(GRACE_MS)]);
    return (code as number | null) ?? 1;
  });
  return {
    name: basename(program),
    ended,
    send: ({ text }) =>
      new Promise((resolve, reject) => child.stdin.write(`${text}\n`, (error) => (error ? reject(error) : resolve()))),
    async close() {
      child.stdin.end();
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        if ((await Promise.race([ended, sleep(GRACE_MS)])) === undefined) child.kill(signal);
      }
    },
  };
}
