import { Check, Lock, RefreshCw, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { post, withParams } from "../api/request";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { toast } from "../ui/toast";
import { useArmed } from "../ui/use-armed";
import { useKeys } from "../ui/use-keys";
import { isAuthor, whyNotApprove } from "./approval";
import { ApprovePatchDialog, RejectPatchDialog } from "./patch-dialogs";
import { SentenceBox } from "./sentence-box";

const REFRESH_LABELS: Partial<Record<PatchView["status"], string>> = {
  stale: "Check it again",
  failed: "Draft it again",
};

interface PatchControlsProps {
  patch: PatchView;
  onDecided?: (patch: PatchView) => void;
}

/** What a person who may decide can do with an open patch. */
export function PatchControls({ patch, onDecided }: PatchControlsProps): ReactNode {
  const me = useMe();
  const inReview = usePathname() === "/review";
  const [dialog, setDialog] = useState<"approve" | "reject" | null>(null);
  const armed = useArmed(`${patch.id} ${patch.status} ${patch.digest}`);
  const path = `/patches/${patch.id}`;

  function decided(answer: PatchView): void {
    setDialog(null);
    toast(answer.status === "applied" ? "Patch applied" : "Patch rejected. The plan is as it was.");
    onDecided?.(answer);
  }
  const approve = useAction(() => post<PatchView>(`${path}/approve`, { digest: patch.digest }), decided);
  const refresh = useAction(() => post(`${path}/refresh`));

  const proposed = patch.status === "proposed";
  const obstacle = proposed ? whyNotApprove(patch, me) : null;
  const mayApprove = proposed && obstacle === null;
  const asks = patch.status === "needs_clarification";
  const refreshLabel = REFRESH_LABELS[patch.status];
  const rejectLabel = isAuthor(patch, me) ? "Withdraw patch" : "Reject patch";

  function startApproval(): void {
    if (!armed || !mayApprove || approve.isPending) return;
    if (patch.requires_human_review) setDialog("approve");
    else approve.mutate();
  }
  function startRejection(): void {
    if (armed) setDialog("reject");
  }
  function startRefresh(): void {
    if (!refresh.isPending) refresh.mutate();
  }
  const group = "Decide";
  useKeys({
    a: mayApprove && { label: "Approve patch", group, run: startApproval },
    x: { label: rejectLabel, group, run: startRejection },
    R: refreshLabel === undefined ? null : { label: refreshLabel, group, run: startRefresh },
  });

  return (
    <div className="space-y-2.5">
      <ErrorNotice error={approve.error ?? refresh.error} />
      <div className="flex flex-wrap items-center gap-2">
        {obstacle && (
          <p role="status" className="flex min-w-0 flex-1 basis-72 gap-2">
            <Lock className="mt-0.5 text-warn" />
            <span>
              <strong className="font-medium">Waiting for a reviewer.</strong> {obstacle}{" "}
              {!inReview && (
                <>
                  It is in the{" "}
                  <Link className="link" href={withParams("/review", { patch: patch.id })}>
                    review queue
                  </Link>
                  .
                </>
              )}
            </span>
          </p>
        )}
        {mayApprove && (
          <Button
            variant="primary"
            icon={Check}
            shortcut="a"
            busy={approve.isPending}
            aria-disabled={!armed}
            onClick={startApproval}
          >
            Approve patch
          </Button>
        )}
        {refreshLabel && (
          <Button variant="primary" icon={RefreshCw} shortcut="R" busy={refresh.isPending} onClick={startRefresh}>
            {refreshLabel}
          </Button>
        )}
        <Button icon={X} shortcut="x" aria-disabled={!armed} onClick={startRejection}>
          {rejectLabel}
        </Button>
        {mayApprove && patch.requires_human_review && me.policy.two_person_rule && (
          <p className="ml-auto text-xs text-muted max-md:hidden">
            If you refine it, another reviewer must approve it.
          </p>
        )}
      </div>
      <SentenceBox
        label={asks ? "Answer the question" : "Refine it with another sentence"}
        submitLabel={asks ? "Answer" : "Refine"}
        draftKey={patch.id}
        runId={patch.run_id}
        stepId={patch.step_id}
        suggests={asks}
        send={(answer) => post(`${path}/clarify`, { answer })}
      />
      {dialog === "approve" && <ApprovePatchDialog patch={patch} onDone={decided} onClose={() => setDialog(null)} />}
      {dialog === "reject" && (
        <RejectPatchDialog patch={patch} label={rejectLabel} onDone={decided} onClose={() => setDialog(null)} />
      )}
    </div>
  );
}
