import type { LogStatus } from "../../contract/audit";
import { Refusal } from "../../core/refusal";
import type { Services } from "../services";
import { seal } from "./seal";
import { storedCheckpoint } from "./stored-tree";

/** Sealing is the check: it stops at a tree that has done anything but grow. It costs the same however long the log is. */
export async function logStatus(services: Services): Promise<LogStatus> {
  const db = services.database.direct;
  const problem = await seal(services).then(
    () => null,
    (error: unknown) => (error instanceof Refusal ? error.message : Promise.reject(error as Error)),
  );
  const [waiting] = await db.query<{ events: number }>("SELECT count(*)::int AS events FROM unsealed_event");
  return { sealed: (await storedCheckpoint(db))?.size ?? 0, unsealed: waiting?.events ?? 0, problem };
}
