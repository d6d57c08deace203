import type { EscalationView } from "../../contract/escalations";
import type { Context } from "../http/route";
import { LockedRun, runOf } from "../runs/locked-run";
import { escalationView } from "./views";

export function changeClaim(context: Context, id: string, type: "claim" | "release"): Promise<EscalationView> {
  return context.commit(async (tx) => {
    const locked = await LockedRun.open(tx, context, runOf("escalation", id), { escalations: [id] });
    await locked.execute({ type, escalationId: id });
    return escalationView(locked.run, id);
  });
}
