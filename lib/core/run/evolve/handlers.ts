import type { RunEvent, RunEventType } from "../events";
import type { Run } from "../state";

/** For each event type with the prefix: how it changes a working copy of the run, whose `seq` is the event's. */
export type Handlers<Prefix extends string> = {
  [T in Extract<RunEventType, `${Prefix}${string}`>]: (run: Run, event: RunEvent<T>) => void;
};
