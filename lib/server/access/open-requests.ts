import { Refusal } from "../../core/refusal";
import type { Services } from "../services";
import { callerOf } from "./authenticate";

/** Catches what expires, and a wake-up that was missed. */
const RECHECK_MS = 15_000;

export interface OpenRequest {
  headers: Headers;
  cutOff(): void;
}

/**
 * A stream or a long poll was admitted when it began. This cuts off those whose session, token or key has ended since.
 * Returns the function that stops it.
 */
export function guardOpenRequests(services: Services, ownerToken: string, open: () => OpenRequest[]): () => void {
  let checking = false;
  let due = false;

  const hasEnded = (headers: Headers): Promise<boolean> =>
    callerOf(headers, services, ownerToken).then(
      () => false,
      (error) => error instanceof Refusal,
    );

  async function recheck(): Promise<void> {
    due = true;
    if (checking) return;
    checking = true;
    while (due) {
      due = false;
      const ended = new Map<string, boolean>();
      for (const request of open()) {
        const proof = ["authorization", "cookie"].map((name) => request.headers.get(name) ?? "").join("\n");
        if (proof === "\n") continue;
        if (!ended.has(proof)) ended.set(proof, await hasEnded(request.headers));
        if (ended.get(proof)) request.cutOff();
      }
    }
    checking = false;
  }

  const timer = setInterval(() => void recheck(), RECHECK_MS);
  const unsubscribe = services.changes.onAccessEnded(() => void recheck());
  return () => {
    clearInterval(timer);
    unsubscribe();
  };
}
