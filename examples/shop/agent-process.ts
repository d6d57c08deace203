import { RunAbortedError, SignalboxError } from "signalbox/sdk";

/** Runs an agent as this process's one job. Ctrl-C, SIGTERM or the end of a parent that forked it stops it in order. */
export async function runAgent(agent: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const stop = new AbortController();
  for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.once(event, () => stop.abort());
  process.channel?.unref();
  if (process.connected === false) return;
  try {
    await onceReachable(() => agent(stop.signal));
  } catch (error) {
    if (stop.signal.aborted) return;
    if (!(error instanceof SignalboxError)) throw error;
    console.error(error.message);
    process.exitCode = error instanceof RunAbortedError ? 1 : 2;
  }
}

/**
 * A run fails to start if Signalbox takes over 3 s to answer, as for a wrong address. The demo's address is right and
 * its server only busy, so an agent that it forked tries again. Its `external_id` makes that safe.
 */
export async function onceReachable<Result>(start: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await start();
    } catch (error) {
      if (!(process.connected && error instanceof SignalboxError && error.code === "unreachable")) throw error;
    }
  }
}
