import type { RunEvent } from "../../core/run/events";
import type { Run } from "../../core/run/state";
import type { Tx } from "../database/database";
import type { Services } from "../services";

/** Queues the messages that the events call for, given the run after them. */
export const queueMessages: (tx: Tx, services: Services, run: Run, events: RunEvent[]) => Promise<void> = () =>
  Promise.resolve();

export const startDeliveries: (services: Services, signal: AbortSignal) => Promise<void> = () => Promise.resolve();
