import type { ReactNode } from "react";
import type { Reason } from "@/lib/core/escalation/escalation";
import { count } from "@/lib/core/text";
import { REASON } from "../ui/looks";
import { Facts } from "../ui/section";
import { duration, Time } from "../ui/time";
import type { Entry } from "./entry";
import { Sentence, Who, Words } from "./sentence";

/** The answers that an auditor looks for first. Of several patches, it tells of the one asked about, or the last. */
export function StorySummary({ entries, id }: { entries: Entry[]; id: string }): ReactNode {
  const ofType = (among: Entry[], ...types: string[]): Entry[] =>
    among.filter(({ event }) => types.includes(event.type));
  const ofEscalation = entries.filter(({ event }) => event.data.escalation_id === id);
  const resolved = ofType(ofEscalation, "escalation.resolved")[0];
  const patchId =
    ofEscalation.length > 0 ? (resolved ?? ofType(entries, "patch.requested").at(-1))?.event.data.patch_id : id;
  const ofPatch = entries.filter(({ event }) => patchId && event.data.patch_id === patchId);

  const opened = ofType(ofEscalation.length > 0 ? ofEscalation : entries, "escalation.opened")[0]?.event;
  const requested = ofType(ofPatch, "patch.requested")[0];
  const tries = ofType(ofPatch, "model.tried");
  const validated = ofType(ofPatch, "patch.proposed", "patch.failed").at(-1)?.event;
  const decided =
    ofType(ofPatch, "patch.approved", "patch.rejected")[0] ?? resolved ?? ofType(ofPatch, "patch.applied")[0];
  const digest = decided?.event.data.digest;
  const began = opened ?? requested?.event;

  return (
    <section aria-label="In short" className="card bg-canvas px-4 py-3">
      <Facts
        facts={{
          "Raised as": opened && (
            <>
              {REASON[opened.data.reason as Reason]}, <Time at={opened.at} />
            </>
          ),
          "Asked by": requested && (
            <div className="space-y-1">
              <Who actor={requested.event.actor} />
              {ofType(ofPatch, "patch.requested", "patch.clarified").map((entry) => (
                <Words key={entry.event.seq} entry={entry} length={400} />
              ))}
            </div>
          ),
          Model:
            tries.length > 0 &&
            `Asked ${count(tries.length, "time")}; ${tries.filter(({ event }) => event.data.valid).length} usable`,
          Validator:
            validated &&
            (validated.type === "patch.failed" ? "Passed no draft" : `Passed it, at ${validated.data.risk} risk`),
          Decision: decided ? <Sentence entry={decided} /> : "None yet",
          When: decided && began && (
            <>
              <Time at={decided.event.at} />
              <span className="text-muted">
                , after {duration(Date.parse(decided.event.at) - Date.parse(began.at))}
              </span>
            </>
          ),
          "On digest": typeof digest === "string" && <code className="text-xs wrap-anywhere">{digest}</code>,
        }}
      />
    </section>
  );
}
