import { SYSTEM_STREAM } from "../../core/audit/event";
import { parseJson, stringifyJson } from "../../core/json";
import type { Secrets } from "../../core/mask/secrets";
import type { Entry } from "../audit/read-events";
import type { Sql } from "../database/database";
import { toolOf } from "./mask-answer";
import { readRunSecrets } from "./run-secrets";

/** Gives events' content as people may read it, as JSON text. It is quickest when they come stream by stream. */
export function contentMasker(db: Sql): (entry: Entry) => Promise<string | undefined> {
  let last: { stream: string; secrets: Secrets } | undefined;
  return async ({ event, blob }) => {
    const { stream } = event;
    if (!blob || stream === SYSTEM_STREAM) return blob?.content;
    if (last?.stream !== stream) last = { stream, secrets: await readRunSecrets(db, stream) };
    return stringifyJson(last.secrets.mask(parseJson(blob.content), toolOf(event)));
  };
}
