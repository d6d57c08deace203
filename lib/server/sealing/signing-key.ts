import { hkdfSync, type KeyObject } from "node:crypto";
import { privateKeyOf } from "../../core/audit/checkpoint";
import type { Settings } from "../settings";

/** By default it is derived from the secret that replicas share anyway, so that all of them sign alike. */
export function signingKey(settings: Settings): KeyObject {
  return privateKeyOf(
    settings.signingSeed ?? new Uint8Array(hkdfSync("sha256", settings.secret, "", "checkpoints", 32)),
  );
}
