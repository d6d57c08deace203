import { Layers } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { EscalationView } from "@/lib/contract/escalations";
import { mayDecide } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { post, withParams } from "../api/request";
import { RunLink } from "../run/run-link";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Ago } from "../ui/time";
import { toast } from "../ui/toast";
import { useKeys } from "../ui/use-keys";
import { Heading } from "./heading";
import { select } from "./item-link";
import { TeamActions } from "./team-actions";

interface EscalationHeadingProps {
  escalation: EscalationView;
  /** How many the list holds with this cause; 0 if this is the only one. */
  alike: number;
  onLeft: () => void;
}

export function EscalationHeading({ escalation, alike, onLeft }: EscalationHeadingProps): ReactNode {
  const { id, run_id, step_id, fingerprint, claimed_by: holder, resolution } = escalation;
  const { actor } = useMe();
  const router = useRouter();
  const seeAll = (): void => select({ kind: "incident", id: fingerprint }, "push");
  useKeys({
    e: {
      label: "Open the run",
      group: "Move",
      run: () => router.push(withParams(`/runs/${run_id}`, { step: step_id })),
    },
    m: alike > 0 && { label: "See all with this cause", group: "Move", run: seeAll },
  });
  return (
    <Heading
      escalation={escalation}
      over={
        <div className="flex items-center gap-3">
          <RunLink id={run_id} goal={escalation.report.original_goal} stepId={step_id} />
          <Link className="link shrink-0 text-xs/6" href={withParams("/history", { escalation_id: id })}>
            History
          </Link>
        </div>
      }
      actions={
        mayDecide(actor) && (
          <TeamActions
            lead={escalation}
            open={!resolution}
            send={({ verb, body }) => post(`/escalations/${id}/${verb}`, body)}
            onDone={(_, { done, leaves }) => {
              toast(done);
              if (leaves) onLeft();
            }}
          />
        )
      }
    >
      <Ago at={escalation.created_at} />
      {holder && !resolution && (
        <span className="font-medium text-accent">Claimed by {holder.id === actor.id ? "you" : holder.name}</span>
      )}
      {alike > 0 && (
        <Button variant="ghost" icon={Layers} shortcut="m" className="-my-2 ml-auto" onClick={seeAll}>
          {alike.toLocaleString("en")} with this cause
        </Button>
      )}
    </Heading>
  );
}
