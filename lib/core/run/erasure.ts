import { z } from "zod";
import { actorSchema } from "../actor";
import { time } from "../fields";
import { Refusal } from "../refusal";
import type { Decision } from "./decision";
import type { Run } from "./state";

export const erasureSchema = z.object({ by: actorSchema, at: time, cause: z.enum(["request", "retention"]) });
export type Erasure = z.infer<typeof erasureSchema>;

export const legalHoldSchema = z.object({ by: actorSchema, at: time, note: z.string().nullable() });
export type LegalHold = z.infer<typeof legalHoldSchema>;

/** Stands where the goal did. */
export const ERASED = "[erased]";

export function eraseRun(decision: Decision, cause: Erasure["cause"], blobs: number): void {
  const { head, brief } = decision.run;
  if (!head.ended) {
    throw new Refusal("conflict", "run_not_ended", "Only a run that has ended can be erased. Abort it first");
  }
  if (brief.legal_hold) {
    const { by, at } = brief.legal_hold;
    throw new Refusal("conflict", "legal_hold", `${by.name} put the run under a legal hold at ${at}. Lift that first`);
  }
  decision.emit({ type: "run.erased", data: { cause, blobs } });
}

export function setLegalHold(decision: Decision, held: boolean, note: string | null): void {
  if (held === (decision.run.brief.legal_hold !== undefined)) return;
  decision.emit({ type: held ? "run.hold_placed" : "run.hold_lifted", data: {}, content: { note } });
}

export function refuseIfErased({ brief: { erased } }: Pick<Run, "brief">): void {
  if (!erased) return;
  const how = erased.cause === "retention" ? "under the retention period" : `by ${erased.by.name}`;
  throw new Refusal(
    "conflict",
    "run_erased",
    `The run's content was erased ${how}, at ${erased.at}. Its events remain`,
  );
}

/** From when its retention period counts; null if it cannot be erased. */
export function erasableSince({ head, brief }: Run): string | null {
  return brief.erased || brief.legal_hold ? null : (head.ended?.at ?? null);
}
