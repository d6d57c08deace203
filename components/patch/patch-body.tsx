import { Ban, CircleCheck, CircleQuestionMark, CircleX, History, LoaderCircle } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { PatchSummary, PatchView } from "@/lib/contract/patches";
import type { Source } from "@/lib/core/model-try";
import { listOf } from "@/lib/core/text";
import { withParams } from "../api/request";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { PATCH_STATUS, RISK } from "../ui/looks";
import { Notice } from "../ui/notice";
import { Disclosure, Facts, Section } from "../ui/section";
import { Ago, useNow } from "../ui/time";
import { Reveal } from "../values/reveal";
import { Text } from "../values/text";
import { ModelTries } from "./model-tries";
import { PatchDiff } from "./patch-diff";
import { SideEffects } from "./side-effects";

const SOURCE: Record<Source, string> = {
  model: "Drafted by the model",
  rules: "Drafted by rules",
  person: "Made by hand",
};

/** The note that the server puts on a patch that it repeats for an incident, or from a precedent. */
const REPEATS = /^Repeats the patch (\w+)\.$/;

export function patchTitle(patch: PatchSummary): string {
  return patch.override_summary ?? patch.instruction ?? "A change to the plan";
}

/** All that a person needs before deciding on a patch. `stuck` is for a page that does not show the trouble itself. */
export function PatchBody({ patch, stuck }: { patch: PatchView; stuck?: ReactNode }): ReactNode {
  // While it is drafted again, or after that failed, the assessment is that of an earlier round.
  const diff = ["drafting", "needs_clarification", "failed"].includes(patch.status) ? null : patch.diff;
  const repeated = REPEATS.exec(patch.notes ?? "")?.[1];
  return (
    <section aria-label="Patch" className="@container space-y-4">
      <div className="space-y-1.5">
        <h2 className="text-base font-semibold">
          <Text>{diff ? patchTitle(patch) : "A change to the plan"}</Text>
        </h2>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
          <Badge look={PATCH_STATUS[patch.status]} />
          {diff && patch.risk && <Badge look={RISK[patch.risk]} />}
          <span className="min-w-0 flex-1 basis-64">
            Asked for by {listOf(patch.authors.map((author) => author.name))}, <Ago at={patch.created_at} />
            {diff && ` · ${repeated && patch.source === "person" ? "Repeated from another run" : SOURCE[patch.source]}`}
            {" · "}
            <Link className="link whitespace-nowrap" href={withParams("/history", { patch_id: patch.id })}>
              Whole story
            </Link>
          </span>
        </div>
      </div>
      <div role="status" className="empty:hidden">
        <Progress patch={patch} />
      </div>
      <div className="card bg-canvas px-3 py-2.5">
        <Facts
          facts={{
            "What is stuck": stuck,
            Instruction: <Instruction patch={patch} />,
            Repeats: repeated && (
              <Link className="link" href={`/patches/${repeated}`}>
                The patch for another escalation with this cause
              </Link>
            ),
            Notes: !repeated && patch.notes && <Text>{patch.notes}</Text>,
            "Work lost": diff && patch.impact_assessment && (
              <Text>{patch.impact_assessment.estimated_rewind_cost}</Text>
            ),
            "Side effects": diff && <SideEffects effects={diff.side_effects} />,
            "Why this risk": diff && patch.review_rationale && <Text>{patch.review_rationale}</Text>,
          }}
        />
      </div>
      {diff && <PatchDiff patch={patch} diff={diff} />}
      <Reveal runId={patch.run_id} item={{ patch_id: patch.id }} shown={patch} />
      <Tries patch={patch} />
    </section>
  );
}

function Instruction({ patch: { instruction, clarifications, origin, action } }: { patch: PatchView }): ReactNode {
  const unspoken = {
    override: "An edit on the graph",
    action: `The action “${action?.replace("_", " ")}”, on an escalation`,
    revision: "The agent's own revision",
    backtrack: "A way out of a dead end",
  };
  return (
    <div className="space-y-1">
      <p className="font-medium">
        <Text>{instruction === null ? unspoken[origin] : `“${instruction}”`}</Text>
      </p>
      {clarifications.map(({ question, answer, by }, index) => (
        <div key={index} className="border-l-2 pl-2">
          {question && (
            <p className="text-muted">
              <Text>{question}</Text>
            </p>
          )}
          <span className="font-medium">
            <Text>{`“${answer}”`}</Text>
          </span>{" "}
          <span className="text-xs text-muted">{by.name}</span>
        </div>
      ))}
    </div>
  );
}

function Progress({ patch }: { patch: PatchView }): ReactNode {
  switch (patch.status) {
    case "proposed":
      return <span className="sr-only">The patch is ready to read.</span>;
    case "drafting":
      return <Drafting key={patch.round} />;
    case "needs_clarification":
      return <Notice tone="warn" icon={CircleQuestionMark} title={<Text>{patch.question ?? ""}</Text>} />;
    case "failed":
      return (
        <Notice
          tone="bad"
          icon={CircleX}
          title="No valid patch came of this. The plan is untouched, and the run is still held."
        >
          <Text>{patch.problem ?? ""}</Text>
        </Notice>
      );
    case "stale":
      return (
        <Notice
          tone="warn"
          icon={History}
          title="The run has changed since this was proposed, so it must be checked again."
        >
          <Text>{patch.problem ?? ""}</Text>
        </Notice>
      );
    case "applied":
    case "rejected":
      return <Decision patch={patch} />;
  }
}

function Drafting(): ReactNode {
  const [started] = useState(Date.now);
  const seconds = Math.floor((useNow(1000) - started) / 1000);
  return (
    <p className="flex items-center gap-2 rounded-lg bg-accent-soft px-3 py-2.5 font-medium text-accent">
      <LoaderCircle className="animate-spin" /> Drafting and checking the patch. The run is held meanwhile.
      <span aria-hidden className="ml-auto text-xs whitespace-nowrap tabular-nums">
        {seconds > 0 && `${seconds} s`}
      </span>
    </p>
  );
}

export function Decision({
  patch: { status, decision },
  children,
}: {
  patch: PatchSummary;
  children?: ReactNode;
}): ReactNode {
  if (!decision) return null;
  const applied = status === "applied";
  return (
    <Notice
      tone={applied ? "good" : "neutral"}
      icon={applied ? CircleCheck : Ban}
      title={
        <>
          Patch {applied ? "approved" : "rejected"} by {decision.by.name}, <Ago at={decision.at} />
        </>
      }
    >
      {decision.note && <Text>{`“${decision.note}”`}</Text>}
      {children}
    </Notice>
  );
}

function Tries({ patch: { tries, status } }: { patch: PatchView }): ReactNode {
  if (tries.length === 0) return null;
  const list = <ModelTries tries={tries} />;
  if (status === "failed" || status === "drafting") return <Section title="The model's tries">{list}</Section>;
  return <Disclosure summary={`The model's tries (${tries.length})`}>{list}</Disclosure>;
}
