import type { z } from "zod";
import type { questionBody } from "../../contract/agents";
import type { EscalationView } from "../../contract/escalations";
import { firstOfType } from "../../core/run/events";
import type { Context } from "../http/route";
import { LockedRun } from "../runs/locked-run";
import { escalationView } from "./views";

export function askQuestion(
  context: Context,
  runId: string,
  body: z.infer<typeof questionBody>,
): Promise<EscalationView> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId);
    const events = await locked.execute({
      type: "ask",
      question: body.question,
      answerSchema: body.answer_schema ?? null,
    });
    return escalationView(locked.run, firstOfType(events, "escalation.opened")?.data.escalation_id ?? "");
  });
}
