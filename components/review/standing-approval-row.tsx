import clsx from "clsx";
import { Ban, Bot, ChevronRight, CircleCheck, Clock, Timer, Workflow } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { AuditPage } from "@/lib/contract/audit";
import type { StandingApprovalView } from "@/lib/contract/controls";
import { mayDecide } from "@/lib/core/actor";
import { count } from "@/lib/core/text";
import { useMe } from "../api/me";
import { useAction, useList } from "../api/queries";
import { post } from "../api/request";
import { historyOf } from "../audit/history-filters";
import { RunLink } from "../run/run-link";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/form-dialog";
import { Link } from "../ui/link";
import { Loading, LoadMore } from "../ui/loading";
import { Ago, Time } from "../ui/time";
import { toast } from "../ui/toast";
import type { Look } from "../ui/tone";
import { Line, Text } from "../values/text";
import { conditionInWords } from "./condition-words";

interface RowProps {
  approval: StandingApprovalView;
}

function lookOf({ active, revoked_at }: StandingApprovalView): Look {
  if (active) return { label: "In force", tone: "good", icon: CircleCheck };
  return revoked_at ? { label: "Revoked", tone: "bad", icon: Ban } : { label: "Ended", tone: "neutral", icon: Clock };
}

export function StandingApprovalRow({ approval }: RowProps): ReactNode {
  const { actor } = useMe();
  const [showsUses, setShowsUses] = useState(false);
  const [revoking, setRevoking] = useState(false);
  const { agent, run_id, until, note, granted_by, granted_at, revoked_by, revoked_at } = approval;
  return (
    <li className="space-y-2 border-b px-4 py-3">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-80 space-y-1.5">
          <Terms approval={approval} />
          {note && (
            <p>
              <Text>{`“${note}”`}</Text>
            </p>
          )}
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
            <span className="flex min-w-0 items-center gap-1 wrap-anywhere">
              <Bot className="size-3.5" /> <Line>{agent ?? "Any agent"}</Line>
            </span>
            {run_id && (
              <Link href={`/runs/${run_id}`} prefetch={false} className="link flex min-h-6 items-center gap-1">
                <Workflow className="size-3.5" /> For one run
              </Link>
            )}
            {until && (
              <span className="flex items-center gap-1">
                <Timer className="size-3.5" /> Until <Time at={until} />
              </span>
            )}
            <span className="min-w-0">
              Given by {granted_by.name}, <Ago at={granted_at} />
            </span>
            {revoked_by && revoked_at && (
              <span className="min-w-0">
                Revoked by {revoked_by.name}, <Ago at={revoked_at} />
              </span>
            )}
          </div>
        </div>
        <div className="flex gap-1.5">
          <Button data-row variant="ghost" aria-expanded={showsUses} onClick={() => setShowsUses(!showsUses)}>
            <ChevronRight className={clsx("size-3.5", showsUses && "rotate-90")} />
            {count(approval.uses, "use")}
          </Button>
          {approval.active && mayDecide(actor) && (
            <Button icon={Ban} onClick={() => setRevoking(true)}>
              Revoke
            </Button>
          )}
        </div>
      </div>
      {showsUses && <Uses approval={approval} />}
      {revoking && <RevokeDialog approval={approval} onClose={() => setRevoking(false)} />}
    </li>
  );
}

function Terms({ approval }: RowProps): ReactNode {
  const words = conditionInWords(approval.condition ?? "");
  return (
    <div className="space-y-1.5">
      <div className="flex items-start gap-2">
        <code className="min-w-0 font-semibold wrap-anywhere">
          <Line>{approval.tool}</Line>
        </code>
        <Badge look={lookOf(approval)} />
      </div>
      {approval.condition === null ? (
        <p className="font-medium text-warn">With any arguments</p>
      ) : words ? (
        <p title={approval.condition}>
          Where <Text>{words}</Text>
        </p>
      ) : (
        <code className="block w-fit max-w-full rounded-md border bg-canvas px-2 py-1 text-xs">
          <Text>{approval.condition}</Text>
        </code>
      )}
    </div>
  );
}

function Uses({ approval: { id, tool, granted_at } }: RowProps): ReactNode {
  const uses = useList<AuditPage>("/audit", {
    type: "step.preapproved",
    where: `standing_approval_id=${id}`,
    from: granted_at,
    order: "desc",
    content: true,
    limit: 20,
  });
  if (!uses.data) return <Loading query={uses} />;
  if (uses.data.length === 0) return <p className="card px-3 py-2 text-muted">No call has been made under it.</p>;
  const goals = new Map(uses.pages.flatMap((page) => Object.entries(page.goals ?? {})));
  return (
    <div className="card">
      <ul aria-label="Uses" className="divide-y">
        {uses.data.map(({ stream, seq, at, data }) => (
          <li key={`${stream} ${seq}`} className="flex flex-wrap items-center gap-x-4 px-3 py-1.5">
            <span className="min-w-0 flex-1 basis-56">
              <RunLink id={stream} goal={goals.get(stream) ?? stream} stepId={String(data.step_id)} />
            </span>
            <span className="text-xs text-muted">
              <Time at={at} />
            </span>
            <Link
              href={historyOf({ kind: "approvals", run_id: stream, tool })}
              prefetch={false}
              className="link text-xs/6"
            >
              History
            </Link>
          </li>
        ))}
      </ul>
      <LoadMore list={uses} />
    </div>
  );
}

function RevokeDialog({ approval, onClose }: RowProps & { onClose: () => void }): ReactNode {
  const revoke = useAction(
    () => post(`/standing-approvals/${approval.id}/revoke`),
    () => {
      toast("Standing approval revoked");
      onClose();
    },
  );
  return (
    <FormDialog
      danger
      ready
      title="Revoke this standing approval"
      description="Calls that have not started ask for approval again. Those that were made stay made."
      submitLabel="Revoke"
      action={revoke}
      onSubmit={() => revoke.mutate()}
      onClose={onClose}
    >
      <Terms approval={approval} />
    </FormDialog>
  );
}
