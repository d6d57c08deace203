import { SYSTEM, type Actor } from "../../core/actor";
import type { NewEvent } from "../../core/audit/event";
import type { Refusal } from "../../core/refusal";
import { recordSystemEvent } from "../audit/system-events";
import type { Route } from "../http/route";
import type { Services } from "../services";
import { clientAddress } from "./client-address";
import { takeTurn } from "./throttle";

/** In one window of the throttle. Past these, a refusal adds no event and does not take the log's lock. */
const MOST_ALIKE = 5;
const MOST_OF_A_CALLER = 30;

export type SignInMethod = "password" | "link" | "reset" | "oidc" | "demo";

/** Records a 403, and lets any other refusal pass. It never rejects, so the caller is told of the refusal itself. */
export async function recordRefusal(
  services: Services,
  actor: Actor | null,
  { method, path }: Pick<Route, "method" | "path">,
  { kind, code }: Refusal,
): Promise<void> {
  if (kind !== "forbidden") return;
  const event = { actor: actor ?? SYSTEM, type: "access.refused", data: { method, route: path, code } };
  await recordBounded(services, event.actor.id, event);
}

export async function recordRefusedSignIn(
  services: Services,
  request: Request,
  data: { user_id: string | null; method: SignInMethod; cause: string },
): Promise<void> {
  // The address is personal data, so it goes to the server's log and not into a record that is kept for good.
  services.log.info({ ...data, address: clientAddress(request) }, "A sign-in was refused");
  await recordBounded(services, `sign-in ${data.user_id}`, { actor: SYSTEM, type: "user.sign_in_refused", data });
}

async function recordBounded({ database, log }: Services, caller: string, event: Omit<NewEvent, "at">): Promise<void> {
  try {
    if (await takeTurn(database.direct, `refusal ${caller} ${JSON.stringify(event.data)}`, MOST_ALIKE)) return;
    if (await takeTurn(database.direct, `refusals ${caller}`, MOST_OF_A_CALLER)) return;
    await database.direct.transaction((tx) => recordSystemEvent(tx, event));
  } catch (error) {
    log.warn(`A refusal was not recorded: ${String(error)}`);
  }
}
