import type { z } from "zod";
import type { assignFields, EscalationView } from "../../contract/escalations";
import { mayDecide } from "../../core/actor";
import type { Assignment } from "../../core/escalation/hand-over";
import { queueFaults } from "../../core/policy/rule-faults";
import { invalid, type Fault } from "../../core/refusal";
import { currentPolicy } from "../access/policy";
import { actorOf } from "../access/users";
import type { Context } from "../http/route";
import { LockedRun, runOf, type Order } from "../runs/locked-run";
import { escalationView } from "./views";

type HandlingOrder = Extract<
  Order,
  { type: "claim" | "release" | "release_if_covered" | "assign" | "snooze" | "comment" }
>;

/** Does something with an escalation that does not decide it. */
export function handleEscalation(context: Context, order: HandlingOrder): Promise<EscalationView> {
  const { escalationId: id } = order;
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runOf("escalation", id), { escalations: [id] });
    await locked.execute(order);
    return escalationView(locked.run, id);
  });
}

export async function checkedAssignment(
  { database }: Context,
  body: z.infer<typeof assignFields>,
): Promise<Assignment> {
  const { user_id = null, queue = null, note = null } = body;
  const user = user_id === null ? null : await database.prisma.user.findFirst({ where: { id: user_id } });
  const assignee = user && actorOf(user);
  const faults: Fault[] = queue === null ? [] : queueFaults(await currentPolicy(database), queue, "/queue");
  const fault = (code: string, message: string): void => void faults.push({ code, path: "/user_id", message });
  if (user_id === null && queue === null) fault("missing_field", "Name a person, a queue or both");
  if (user_id !== null && !assignee) fault("unknown_user", "No person has this id");
  if (assignee && !mayDecide(assignee)) fault("cannot_decide", `${assignee.name} is an auditor, and decides nothing`);
  if (user?.deactivatedAt) fault("deactivated", `${user.email} is deactivated`);
  if (faults.length > 0) throw invalid("invalid_assignment", faults);
  return { assignee, queue, note };
}
