import type { EvidenceCall } from "../../contract/audit";
import type { JsonObject } from "../../core/json";
import type { RunEvent } from "../../core/run/events";
import { get } from "../../core/run/lookup";
import { prepareCall } from "../../core/run/prepare-call";
import { toolNamed, type Run } from "../../core/run/state";

/** The calls with side effects, gathered while `run` is replayed. */
export class EvidenceCalls {
  readonly all: EvidenceCall[] = [];
  private readonly byAttempt = new Map<string, EvidenceCall>();
  /** By step: the newest approval, which counts only for the call with its digest. */
  private readonly approvals = new Map<string, { seq: number; digest: string }>();
  private readonly patches = new Map<string, number>();

  constructor(private readonly run: Run) {}

  follow(event: RunEvent): void {
    const { run } = this;
    if (event.type === "step.approved" || event.type === "step.preapproved") {
      this.approvals.set(event.data.step_id, { seq: run.head.seq, digest: event.data.digest });
    } else if (event.type === "patch.approved") {
      for (const id of event.data.step_ids) this.patches.set(id, run.head.seq);
    } else if (event.type === "attempt.started") {
      const { step_id, tool, attempt_id } = event.data;
      const approval = this.approvals.get(step_id);
      const approved = approval && approval.digest === prepareCall(run, get(run, "steps", step_id)).digest;
      const call = this.add(step_id, tool, event.content.args, {
        at: event.at,
        approval_seq: approved ? approval.seq : null,
      });
      if (call) this.byAttempt.set(attempt_id, call);
    } else if (event.type === "attempt.succeeded" || event.type === "attempt.failed") {
      const call = this.byAttempt.get(event.data.attempt_id);
      if (call) Object.assign(call, endingOf(event));
    } else if (event.type === "run.imported") {
      for (const { id, tool, args, output, error } of event.content.calls) {
        const outcome = error !== undefined ? "failed" : output === undefined ? "unknown" : "succeeded";
        this.add(id, tool, args, { outcome, error: error ?? null });
      }
    }
  }

  private add(step_id: string, tool: string, args: JsonObject, known: Partial<EvidenceCall>): EvidenceCall | undefined {
    const { effect } = toolNamed(this.run, tool);
    if (effect === "read") return undefined;
    const call: EvidenceCall = {
      seq: this.run.head.seq,
      step_id,
      tool,
      effect,
      args,
      at: null,
      outcome: "unknown",
      error: null,
      effects: [],
      approval_seq: null,
      patch_seq: this.patches.get(step_id) ?? null,
      ...known,
    };
    this.all.push(call);
    return call;
  }
}

function endingOf(event: RunEvent<"attempt.succeeded" | "attempt.failed">): Partial<EvidenceCall> {
  const { effects } = event.content;
  if (event.type === "attempt.succeeded") return { outcome: "succeeded", error: null, effects };
  const outcome = event.data.outcome_known ? "failed" : "unknown";
  return { outcome, error: event.content.error.message, effects };
}
