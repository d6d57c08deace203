import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 120_000;

export class Stalled extends Error {}

export async function until(what: string, hasHappened: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await hasHappened())) {
    if (Date.now() > deadline) throw new Stalled(`Stalled: waited ${PATIENCE_MS / 1000} s for ${what}`);
    await sleep(50);
  }
}
