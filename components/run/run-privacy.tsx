import { Eraser, Lock, Scale } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import type { Erasure, LegalHold } from "@/lib/core/run/erasure";
import { useIsAdmin } from "../admin/use-is-admin";
import { useAction } from "../api/queries";
import { post, withParams } from "../api/request";
import { Button } from "../ui/button";
import { Confirmation, NoteField } from "../ui/decision-fields";
import { Empty } from "../ui/empty";
import { FormDialog } from "../ui/form-dialog";
import { Link } from "../ui/link";
import { Menu, MenuItem } from "../ui/menu";
import { Notice } from "../ui/notice";
import { Time } from "../ui/time";
import { useDraft } from "../ui/use-draft";
import { Line, Text } from "../values/text";

interface DialogProps {
  run: RunView;
  onClose: () => void;
}

/** What an admin can do about how long a run's content is kept. */
export function PrivacyMenu({ run }: { run: RunView }): ReactNode {
  const [dialog, setDialog] = useState<"hold" | "erase" | null>(null);
  const close = (): void => setDialog(null);
  const obstacle = run.legal_hold ? "Lift the hold first" : run.ended_at === null ? "Once it has ended" : null;
  if (!useIsAdmin()) return null;
  return (
    <>
      <Menu
        trigger={
          <Button icon={Lock}>
            <span className="max-sm:sr-only">Privacy</span>
          </Button>
        }
      >
        <MenuItem onSelect={() => setDialog("hold")}>
          <Scale /> {run.legal_hold ? "Lift the legal hold" : "Place a legal hold"}
        </MenuItem>
        <MenuItem disabled={obstacle !== null} onSelect={() => setDialog("erase")}>
          <Eraser /> <span className={obstacle ? "text-muted" : undefined}>Erase content</span>
          {obstacle && <span className="ml-auto pl-2 text-xs text-muted">{obstacle}</span>}
        </MenuItem>
      </Menu>
      {dialog === "hold" && <HoldDialog run={run} onClose={close} />}
      {dialog === "erase" && <EraseDialog run={run} onClose={close} />}
    </>
  );
}

function HoldDialog({ run, onClose }: DialogProps): ReactNode {
  // Fixed on opening, so that another admin's change cannot turn this form into its opposite.
  const [lifts] = useState(run.legal_hold !== null);
  const [note, setNote] = useDraft(`${run.id}/${lifts ? "lift" : "hold"}/note`);
  const change = useAction(
    () => post(`/runs/${run.id}/hold${lifts ? "/lift" : ""}`, { note: note || null }),
    () => {
      setNote("");
      onClose();
    },
  );
  return (
    <FormDialog
      danger={lifts}
      title={lifts ? "Lift the legal hold" : "Place a legal hold"}
      description={
        lifts
          ? "The run can then be erased. If its retention period is over, that happens within a minute."
          : "Until an admin lifts it, the run is erased neither on request nor by the retention period."
      }
      submitLabel={lifts ? "Lift hold" : "Place hold"}
      action={change}
      onSubmit={() => change.mutate()}
      onClose={onClose}
    >
      <NoteField value={note} onChange={setNote} />
    </FormDialog>
  );
}

function EraseDialog({ run, onClose }: DialogProps): ReactNode {
  const erase = useAction(() => post(`/runs/${run.id}/erase`), onClose);
  return (
    <FormDialog
      danger
      title="Erase this run’s content"
      description="Its goal, steps, arguments, outputs, conversation and notes are deleted. Who decided what, and when, stays on the record."
      submitLabel="Erase content"
      action={erase}
      onSubmit={() => erase.mutate()}
      onClose={onClose}
    >
      <p className="card line-clamp-3 bg-canvas px-3 py-2">
        <Line>{run.goal}</Line>
      </p>
      <Confirmation>I understand that it cannot be brought back.</Confirmation>
    </FormDialog>
  );
}

export function HoldNotice({ hold: { by, at, note } }: { hold: LegalHold }): ReactNode {
  const title = (
    <>
      Under a legal hold, placed by <Line>{by.name}</Line> on <Time at={at} />
    </>
  );
  return (
    <Notice tone="accent" icon={Scale} title={title}>
      {note && <Text>{note}</Text>}
    </Notice>
  );
}

/** Stands in place of the plan. */
export function ErasedRun({ runId, erased: { by, at, cause } }: { runId: string; erased: Erasure }): ReactNode {
  return (
    <Empty icon={Eraser} title="This run’s content was erased">
      <p>
        {cause === "retention" ? "By the retention period" : <Line>{`By ${by.name}`}</Line>}, on <Time at={at} />.
      </p>
      <p>
        <Link className="link" prefetch={false} href={withParams("/history", { run_id: runId })}>
          Its history
        </Link>{" "}
        still says who decided what.
      </p>
    </Empty>
  );
}
