import { symmetricDecrypt, symmetricEncrypt } from "better-auth/crypto";
import type { Destination, ShownDestination } from "../../contract/notifications";
import { parseJson, stringifyJson } from "../../core/json";
import { invalid, type Refusal } from "../../core/refusal";
import type { Channel } from "../database/generated/client";
import type { Settings } from "../settings";
import { refusalOf } from "./send/guard";
import { newSigningSecret } from "./send/webhook";

export type SecretDestination =
  Exclude<Destination, { kind: "webhook" }> | (Extract<Destination, { kind: "webhook" }> & { signingSecret: string });

/** The columns that hold a destination: all of it encrypted, and the part that an admin may see again. */
export async function sealDestination(
  { secret }: Settings,
  destination: SecretDestination,
): Promise<Pick<Channel, "sealed" | "shown">> {
  const sealed = await symmetricEncrypt({ key: secret, data: stringifyJson(destination) });
  return { sealed, shown: stringifyJson(shownPartOf(destination)) };
}

/** Null if the server's secret is no longer the one that sealed it. */
export function openDestination({ secret }: Settings, { sealed }: Channel): Promise<SecretDestination | null> {
  return symmetricDecrypt({ key: secret, data: sealed }).then(parseJson<SecretDestination>, () => null);
}

function shownPartOf(destination: SecretDestination): ShownDestination {
  if (destination.kind !== "email") return { origin: new URL(destination.url).origin };
  const { kind, password, ...shown } = destination;
  return shown;
}

/** Checks what an admin entered, and adds the secrets that carry over from the stored destination. */
export function completeDestination(
  { messages }: Settings,
  wanted: Destination,
  stored: SecretDestination | null,
): SecretDestination {
  const [field, host] = wanted.kind === "email" ? ["host", wanted.host] : ["url", new URL(wanted.url).hostname];
  const refusal = refusalOf(host, messages.allowedNetworks);
  if (refusal) throw invalidDestination(field, "private_address", refusal.message);

  if (wanted.kind === "slack") return wanted;
  if (wanted.kind === "webhook") {
    return { ...wanted, signingSecret: stored?.kind === "webhook" ? stored.signingSecret : newSigningSecret() };
  }
  if (!wanted.username) {
    if (wanted.password) throw invalidDestination("username", "username_required", "A password needs a username.");
    return wanted;
  }
  // Otherwise an admin could have the stored password sent to a server of their own.
  const sameAccount =
    stored?.kind === "email" &&
    (["host", "port", "security", "username"] as const).every((key) => stored[key] === wanted[key]);
  const password = wanted.password ?? (sameAccount ? stored.password : undefined);
  if (password) return { ...wanted, password };
  const message = "Enter the password. A stored one is kept only for the same server, encryption and username.";
  throw invalidDestination("password", "password_required", message);
}

export function invalidDestination(field: string, code: string, message: string): Refusal {
  return invalid("invalid_channel", [{ code, path: `/destination/${field}`, message }]);
}
