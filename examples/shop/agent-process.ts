import { RunAbortedError, SignalboxError } from "signalbox/sdk";

/** Runs an agent as this process's one job. Ctrl-C, SIGTERM or the end of a parent that forked it stops it in order. */
export async function runAgent(agent: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const stop = new AbortController();
  for (const event of ["SIGINT", "SIGTERM", "disconnect"]) process.once(event, () => stop.abort());
  process.channel?.unref();
  if (process.connected === false) return;
  try {
    await agent(stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return;
    if (!(error instanceof SignalboxError)) throw error;
    console.error(error.message);
    process.exitCode = error instanceof RunAbortedError ? 1 : 2;
  }
}
