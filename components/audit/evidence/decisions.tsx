import clsx from "clsx";
import { Fragment, type ReactNode } from "react";
import type { RunEvidence } from "@/lib/contract/audit";
import { Sentence } from "../sentence";
import { wordsOf } from "../words";
import { Excerpt, Row, Rows } from "./parts";

type Decision = RunEvidence["decisions"][number];

const ON_A_DIGEST = ["patch.approved", "step.approved", "step.preapproved", "escalation.resolved"];

/** Each row is one moment: one press of a button, with all that it brought about. */
export function Decisions({ decisions, whole }: { decisions: Decision[]; whole: boolean | undefined }): ReactNode {
  const moments: Decision[][] = [];
  for (const decision of decisions) {
    const last = moments.at(-1);
    if (last?.[0]?.event.at === decision.event.at && last.length < 10) last.push(decision);
    else moments.push([decision]);
  }
  return (
    <Rows label="Decisions" items={moments} whole={whole}>
      {(moment, index) => <Moment key={index} decisions={moment} />}
    </Rows>
  );
}

function Moment({ decisions }: { decisions: Decision[] }): ReactNode {
  const [first, last] = [decisions[0]?.event, decisions.at(-1)?.event];
  const details = decisions.map((decision) => ({ decision, words: wordsOf(decision), digest: digestOf(decision) }));
  return (
    <Row at={first?.at ?? null} events={first === last ? `Event ${first?.seq}` : `Events ${first?.seq}–${last?.seq}`}>
      {details.map(({ decision, words, digest }, index) => {
        const { seq, actor, data } = decision.event;
        // One note or digest often stands in several events of a moment.
        const before = details.slice(0, index);
        return (
          <Fragment key={seq}>
            <p className={clsx(actor.type !== "user" && "text-muted")}>
              <Sentence entry={decision} />
            </p>
            {words
              .filter((text) => !before.some((earlier) => earlier.words.includes(text)))
              .map((text, place) => (
                <p
                  key={place}
                  className={clsx("border-l-2 border-edge/40 pl-2.5", actor.type !== "user" && "text-muted")}
                >
                  <Excerpt text={text} seq={seq} />
                </p>
              ))}
            {digest && !before.some((earlier) => earlier.digest === digest) && (
              <p className="text-xs text-muted">
                On digest <code className="text-[0.6875rem] break-all text-ink">{digest}</code>
                {typeof data.policy_version === "number" && (
                  <span className="inline-block">, policy v{data.policy_version}</span>
                )}
              </p>
            )}
          </Fragment>
        );
      })}
    </Row>
  );
}

/** An escalation that a patch or the run's end closed was not itself decided on. */
function digestOf({ event: { type, data, actor } }: Decision): string | undefined {
  const closed = type === "escalation.resolved" && (data.action === "patched" || actor.type !== "user");
  return ON_A_DIGEST.includes(type) && !closed ? String(data.digest) : undefined;
}
