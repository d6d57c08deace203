import { CircleQuestionMark } from "lucide-react";
import type { ReactNode } from "react";
import type { EvidenceCall, RunEvidence } from "@/lib/contract/audit";
import type { AuditEvent } from "@/lib/core/audit/event";
import { stringifyJson } from "@/lib/core/json";
import { clip } from "@/lib/core/text";
import { Badge } from "../../ui/badge";
import { EFFECT, STEP_STATUS } from "../../ui/looks";
import type { Look } from "../../ui/tone";
import { Text } from "../../values/text";
import { Who } from "../sentence";
import { Excerpt, Row, Rows } from "./parts";

const OUTCOME: Record<EvidenceCall["outcome"], Look> = {
  succeeded: STEP_STATUS.succeeded,
  failed: STEP_STATUS.failed,
  unknown: { label: "Outcome unknown", tone: "warn", icon: CircleQuestionMark },
};

export function Calls({ evidence, whole }: { evidence: RunEvidence; whole: boolean | undefined }): ReactNode {
  const events = new Map<number | null, AuditEvent>(evidence.decisions.map(({ event }) => [event.seq, event]));
  return (
    <Rows label="Calls with side effects" items={evidence.calls} whole={whole}>
      {(call, index) => (
        <Row key={index} at={call.at} events={`Event ${call.seq}`}>
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <p className="mr-auto min-w-0">
              <code className="text-xs font-semibold">
                <Text>{call.tool}</Text>
              </code>{" "}
              <span className="text-xs text-muted">
                in step <Text>{call.step_id}</Text>
              </span>
            </p>
            <Badge look={EFFECT[call.effect]} />
            <Badge look={OUTCOME[call.outcome]} />
          </div>
          <code className="block rounded border bg-canvas px-2 py-1 text-xs">
            <Excerpt text={stringifyJson(call.args)} seq={call.seq} />
          </code>
          {call.error !== null && <Said label="Error" text={call.error} />}
          {call.effects.length > 0 && <Said label="The agent says that it changed" text={call.effects.join("; ")} />}
          {!evidence.run.imported && (
            <Authority approval={events.get(call.approval_seq)} patch={events.get(call.patch_seq)} />
          )}
        </Row>
      )}
    </Rows>
  );
}

function Said({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <p className="text-xs">
      <span className="text-muted">{label}:</span> <Text>{clip(text, 1000)}</Text>
    </p>
  );
}

function Authority({ approval, patch }: Record<"approval" | "patch", AuditEvent | undefined>): ReactNode {
  return (
    <p className="text-xs text-muted">
      {approval?.type === "step.preapproved" && `Let through by a standing approval in event ${approval.seq}. `}
      {approval?.type === "step.approved" && (
        <span className="text-ink">
          Approved by <Who actor={approval.actor} /> in event {approval.seq}.{" "}
        </span>
      )}
      {patch && (
        <span className="text-ink">
          Follows the patch that <Who actor={patch.actor} /> approved in event {patch.seq}.
        </span>
      )}
      {!approval && !patch && "No approval was asked for."}
    </p>
  );
}
