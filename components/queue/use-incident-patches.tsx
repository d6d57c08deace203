import type { UseMutationResult } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import type { BulkAnswer } from "@/lib/contract/incidents";
import type { PatchSummary, PatchView } from "@/lib/contract/patches";
import { useMe } from "../api/me";
import { useAction, useLive } from "../api/queries";
import { get } from "../api/request";
import { isAuthor, isOpen } from "../patch/approval";
import { repeatPatch } from "./bulk";
import { useOpenPatches } from "./items";
import { nameMisfits, type NamedMisfit } from "./misfits";
import { PatchBatchDialog, type BatchPatch } from "./patch-batch";
import type { Members } from "./use-members";

export interface IncidentPatches {
  /** The one patch that this person has open on a member. It can be repeated for the others. */
  trial: PatchView | undefined;
  /** The proposed patches of its members, unless there is just the trial. */
  waiting: PatchSummary[];
  repeat: UseMutationResult<unknown, Error, string>;
  review: UseMutationResult<unknown, Error, void>;
  dialog: ReactNode;
}

type OnDone = (verb: "approve" | "reject", answer: BulkAnswer, misfits: NamedMisfit[]) => void;

export function goalsOf(members: EscalationView[]): [string, string][] {
  return members.map(({ id, report }) => [id, report.original_goal]);
}

export function useIncidentPatches({ all = [], chosen }: Members, onDone: OnDone): IncidentPatches {
  const me = useMe();
  const [batch, setBatch] = useState<{ patches: BatchPatch[]; misfits: NamedMisfit[] } | null>(null);
  const subjects = new Set(all.map(({ escalation }) => `${escalation.run_id} ${escalation.step_id}`));
  const open = useOpenPatches().data?.filter(({ run_id, step_id }) => subjects.has(`${run_id} ${step_id}`)) ?? [];
  const own = open.filter((patch) => patch.origin === "override" && isAuthor(patch, me));
  const fetched = useLive<PatchView>(own.length === 1 ? `/patches/${own[0]?.id}` : null).data;
  const trial = fetched && isOpen(fetched) ? fetched : undefined;
  const waiting = own.length === 1 ? [] : open.filter(({ status }) => status === "proposed");

  const repeat = useAction(
    (patchId: string) => repeatPatch(patchId, chosen),
    ({ patches, failed }) => setBatch({ patches, misfits: nameMisfits("escalation", failed, goalsOf(chosen)) }),
  );
  const review = useAction(
    () => Promise.all(waiting.map(({ id }) => get<PatchView>(`/patches/${id}`))),
    (patches) => setBatch({ patches, misfits: [] }),
  );

  const dialog = batch && (
    <PatchBatchDialog
      {...batch}
      onClose={() => setBatch(null)}
      onDone={(verb, answer) => {
        setBatch(null);
        const goals = batch.patches.map(({ id, goal }): [string, string] => [id, goal]);
        onDone(verb, answer, [
          ...nameMisfits("patch", answer.failed, goals),
          ...(verb === "approve" ? batch.misfits : []),
        ]);
      }}
    />
  );
  return { trial, waiting, repeat, review, dialog };
}
