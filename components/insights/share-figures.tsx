import type { ReactNode } from "react";
import { Bars } from "./bars";
import { Figure } from "./figure";
import type { FigureProps } from "./figure-props";
import { percent, sum, whole } from "./format";

export function ShareFigures({ insights, behind }: FigureProps): ReactNode {
  const { first_try, approval, backtracks, held_outputs: held } = insights;
  return (
    <div className="grid grid-cols-1 gap-3 @xl:grid-cols-2 @5xl:grid-cols-4">
      <Share
        title="Patches valid at the first try"
        definition="Of the sentences sent to the model, those whose first reply was a valid patch."
        none="No sentence was drafted by the model in this period."
        parts={{
          "Valid at once": first_try.valid,
          "Valid at a later try": first_try.repaired,
          "It asked a question": first_try.asked,
          "No valid patch": first_try.failed,
        }}
        link={{ label: "See the tries", href: behind({ kind: "model", procedure: "plan-patch" }) }}
      />
      <Share
        title="Patches approved unchanged"
        definition="Of the decided patches from a sentence, those approved as first proposed."
        none="No patch from a sentence of this period has been decided."
        parts={{
          Unchanged: approval.unchanged,
          "Refined, then approved": approval.refined,
          Rejected: approval.rejected,
        }}
        link={{ label: "See the changes asked for", href: behind({ kind: "overrides" }) }}
      />
      <Share
        title="Backtrack accuracy"
        definition="Of the alternatives taken after a dead end that have ended, those that worked."
        none="No backtrack came to an end in this period."
        parts={{ Worked: backtracks.succeeded, "Failed too": backtracks.failed }}
        link={{ label: "See the outcomes", href: behind({ kind: "outcomes" }) }}
      />
      <Share
        title="Held outputs accepted after all"
        definition="Of the held outputs that a person decided, those accepted. High means false alarms."
        none={
          held.undecided > 0
            ? `${whole(held.undecided)} held, and no person has decided one.`
            : "No output was held in this period."
        }
        parts={{
          Accepted: held.accepted,
          Retried: held.retried,
          "Replaced or patched": held.replaced,
          Dropped: held.dropped,
        }}
        aside={held.undecided > 0 ? `; ${whole(held.undecided)} more undecided` : ""}
        link={{ label: "See the held outputs", href: behind({ kind: "held" }) }}
      />
    </div>
  );
}

interface ShareProps {
  title: string;
  definition: string;
  none: string;
  /** The figure is the share of the first. */
  parts: Record<string, number>;
  aside?: string;
  link: { label: string; href: string };
}

function Share({ none, parts, aside = "", ...figure }: ShareProps): ReactNode {
  const [part = 0, ...others] = Object.values(parts);
  const total = part + sum(others);
  return (
    <Figure
      {...figure}
      headline={[percent(part, total), `${whole(part)} of ${whole(total)}${aside}`]}
      empty={total === 0 && none}
    >
      <Bars parts of="Outcome" total={total} bars={Object.entries(parts).map(([label, value]) => ({ label, value }))} />
    </Figure>
  );
}
