import type { Head } from "../../core/audit/chain";
import { SYSTEM_STREAM, type NewEvent } from "../../core/audit/event";
import type { SqlTx } from "../database/database";
import { appendEvents } from "./append-events";

/** Changes to people, keys and policy take this lock before they read, and so happen one at a time. */
export async function lockSystemStream(tx: SqlTx): Promise<Head | null> {
  const [head] = await tx.query<Head>("SELECT seq, hash FROM system_head FOR UPDATE");
  return head?.seq ? head : null;
}

export async function recordSystemEvent(tx: SqlTx, event: Omit<NewEvent, "at">): Promise<void> {
  const head = await lockSystemStream(tx);
  const { seq, hash } = await appendEvents(tx, SYSTEM_STREAM, head, [{ at: new Date().toISOString(), ...event }]);
  await tx.query("UPDATE system_head SET seq = $1::int, hash = $2", [seq, hash]);
}
