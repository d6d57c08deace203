import { AsyncLocalStorage } from "node:async_hooks";
import { digest } from "../run";

const LONGEST_ID = 200;

/** The call whose tool is running. The calls of a sub-agent inside it belong to its run, and are named under it. */
export const enclosing = new AsyncLocalStorage<{ callId: string; externalId?: string }>();

export function isInsideCall(): boolean {
  return enclosing.getStore() !== undefined;
}

export function underEnclosing(id: string): string {
  const outer = enclosing.getStore();
  const path = outer ? `${outer.callId}/${id}` : id;
  // Some providers pack a signature of some kilobytes into the id, and some send none.
  return path.length <= LONGEST_ID && path !== "" ? path : digest(path).slice(0, 32);
}
