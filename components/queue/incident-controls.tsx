import { FileDiff, Layers } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "@/lib/core/text";
import { post } from "../api/request";
import { PatchControls } from "../patch/patch-controls";
import { SentenceBox } from "../patch/sentence-box";
import { StandingApprovalButton } from "../review/standing-approval-button";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { useArmed } from "../ui/use-armed";
import { useKeys } from "../ui/use-keys";
import { EscalationActions } from "./escalation-actions";
import { patchCount } from "./patch-batch";
import type { Decision } from "./use-decision";
import type { IncidentPatches } from "./use-incident-patches";

export function IncidentControls({ decision, patches }: { decision: Decision; patches: IncidentPatches }): ReactNode {
  const { trial, waiting, repeat, review } = patches;
  const { lead, size } = decision;
  const armed = useArmed(`${trial?.id} ${trial?.digest}`);
  const busy = repeat.isPending || review.isPending;
  const next =
    trial?.status === "proposed" && size
      ? { label: `Repeat for ${count(size, "escalation")}`, icon: Layers, start: () => repeat.mutate(trial.id) }
      : waiting.length > 0 && {
          label: `Review ${patchCount(waiting.length)}`,
          icon: FileDiff,
          start: () => review.mutate(),
        };
  const run = (): void => void (next && armed && !busy && next.start());
  useKeys({ p: next && { label: next.label, group: "Decide", run } });

  return (
    <>
      <ErrorNotice error={repeat.error ?? review.error} />
      {next && (
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Button variant="primary" icon={next.icon} shortcut="p" busy={busy} aria-disabled={!armed} onClick={run}>
            {next.label}
          </Button>
          <p className="flex-1 basis-64 text-xs text-muted">
            {trial
              ? "You see the diffs before anything is applied. The buttons below are for this one run."
              : "They are proposed for runs of this incident, and wait for a decision."}
          </p>
        </div>
      )}
      {trial ? (
        <PatchControls patch={trial} />
      ) : (
        <>
          <EscalationActions decision={decision} keys>
            <StandingApprovalButton escalation={lead} />
          </EscalationActions>
          <SentenceBox
            suggests
            label="Say what should happen to these, and try it on the first"
            submitLabel="Draft patch"
            draftKey={lead.fingerprint}
            runId={lead.run_id}
            stepId={lead.step_id}
            send={(instruction) =>
              post(`/runs/${lead.run_id}/overrides`, { type: "REDIRECTION", step_id: lead.step_id, instruction })
            }
          />
        </>
      )}
    </>
  );
}
