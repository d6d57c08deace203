import { runIdOf } from "@/lib/core/run/ids";

const ID = /\b(?:(?:att|esc|pat|rec)_[0-9a-z]+_\d+|run_[0-9a-f]{20})\b/g;
const INCIDENT_ID = /^[0-9a-f]{16}$/;

export interface Target {
  noun: string;
  id: string;
  href: string;
}

/** Where the ids in a text lead. The text may be a whole line of a log, or an address. */
export function targetsIn(text: string): Target[] {
  if (INCIDENT_ID.test(text)) return [{ noun: "incident", id: text, href: `/?incident=${text}` }];
  return [...new Set(text.match(ID))].map((id) => {
    if (id.startsWith("esc_")) return { noun: "escalation", id, href: `/?escalation=${id}` };
    if (id.startsWith("pat_")) return { noun: "patch", id, href: `/patches/${id}` };
    const runId = runIdOf(id) ?? id;
    return { noun: "run", id: runId, href: `/runs/${runId}` };
  });
}
