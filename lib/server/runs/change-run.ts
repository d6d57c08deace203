import type { RunView } from "../../contract/runs";
import type { Json } from "../../core/json";
import type { Context } from "../http/route";
import { LockedRun, type Order } from "./locked-run";
import { runView } from "./views";

type RunOrder = Extract<
  Order,
  { type: "pause" | "resume" | "abort" | "place_hold" | "lift_hold" | "finish" | "change_tools" }
>;

/** Gives an order that concerns the run as a whole, and returns the run. */
export function changeRun(context: Context, runId: string, order: RunOrder): Promise<RunView> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId, { plan: true });
    await locked.execute(order);
    return runView(locked.run, locked.loaded.lastSeenAt);
  });
}

export function addContext(context: Context, runId: string, messages: Json[]): Promise<{ seq: number }> {
  return context.commitDirect(async (tx) => {
    const locked = await LockedRun.open(tx, context, runId);
    await locked.execute({ type: "add_context", messages });
    return { seq: locked.run.head.seq };
  });
}
