import { Ban, Bot, Pause, Play, ScanSearch } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import { mayDecide } from "@/lib/core/actor";
import type { CheckReport } from "@/lib/core/check/report";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { ACTIONS } from "../queue/actions";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { NoteField } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { Link } from "../ui/link";
import { CHECK_STATUS, IMPORTED, RUN_STATUS } from "../ui/looks";
import { ErrorNotice } from "../ui/notice";
import { Ago } from "../ui/time";
import { toast } from "../ui/toast";
import { useDraft } from "../ui/use-draft";
import { useUrlState } from "../ui/use-url-state";
import { Line } from "../values/text";
import { HoldNotice, PrivacyMenu } from "./run-privacy";

export function RunHeader({ run }: { run: RunView }): ReactNode {
  const { actor } = useMe();
  const [aborting, setAborting] = useState(false);
  const paused = run.status === "paused";
  const toggle = useAction(() => post(`/runs/${run.id}/${paused ? "resume" : "pause"}`));
  const [, setUrl] = useUrlState("step");
  const check = useAction(
    () => post<CheckReport>(`/runs/${run.id}/check`),
    ({ overall_status }) => {
      toast(`Run checked: ${CHECK_STATUS[overall_status].label.toLowerCase()}`);
      // The result shows where no step is open.
      setUrl({ step: "" });
    },
  );
  return (
    <header className="shrink-0 space-y-2 px-4 pt-3">
      <div className="flex flex-wrap items-start justify-between gap-2">
        <div className="min-w-0 flex-1 basis-72 space-y-1">
          <h1 className="line-clamp-2 text-base font-semibold">
            <Line>{run.goal}</Line>
          </h1>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
            <Badge look={run.imported ? IMPORTED : RUN_STATUS[run.status]} />
            {run.check_status && <Badge look={CHECK_STATUS[run.check_status]} />}
            <span hidden={run.step_count === 0}>
              {run.imported
                ? count(run.step_count, "call")
                : `${run.finished_step_count.toLocaleString("en")} of ${count(run.step_count, "step")} finished`}
            </span>
            {!run.imported && (
              <span className="flex min-w-0 items-center gap-1">
                <Bot className="size-3.5" />
                <span className="truncate">
                  <Line>{run.agent.name}</Line>,
                </span>{" "}
                <span className="shrink-0">
                  last heard <Ago at={run.last_seen_at} />
                </span>
              </span>
            )}
            {run.parent_run_id && (
              <Link className="link" prefetch={false} href={`/runs/${encodeURIComponent(run.parent_run_id)}`}>
                Its parent run
              </Link>
            )}
          </div>
        </div>
        {mayDecide(actor) && !run.erased && (
          <div className="flex flex-wrap gap-1.5">
            <Button
              icon={ScanSearch}
              title="Look for silent failures in every output"
              busy={check.isPending}
              onClick={() => check.mutate()}
            >
              Check run
            </Button>
            {run.ended_at === null && (
              <>
                <Button
                  icon={paused ? Play : Pause}
                  variant={paused ? "primary" : "plain"}
                  busy={toggle.isPending}
                  onClick={() => toggle.mutate()}
                >
                  {paused ? "Resume" : "Pause"}
                </Button>
                <Button icon={Ban} onClick={() => setAborting(true)}>
                  Abort run
                </Button>
              </>
            )}
            <PrivacyMenu run={run} />
          </div>
        )}
      </div>
      {run.legal_hold && <HoldNotice hold={run.legal_hold} />}
      <ErrorNotice error={toggle.error ?? check.error} />
      {aborting && <AbortDialog runId={run.id} onClose={() => setAborting(false)} />}
    </header>
  );
}

function AbortDialog({ runId, onClose }: { runId: string; onClose: () => void }): ReactNode {
  const [note, setNote] = useDraft(`${runId}/abort/note`);
  const abort = useAction(
    () => post(`/runs/${runId}/abort`, { note: note || null }),
    () => {
      setNote("");
      onClose();
    },
  );
  const { label, meaning } = ACTIONS.abort;
  return (
    <FormDialog
      danger
      title={label}
      description={meaning}
      submitLabel={label}
      action={abort}
      onSubmit={() => abort.mutate()}
      onClose={onClose}
    >
      <NoteField value={note} onChange={setNote} />
    </FormDialog>
  );
}
