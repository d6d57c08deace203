import { skipToken, useQuery } from "@tanstack/react-query";
import { Eraser } from "lucide-react";
import type { ReactNode } from "react";
import type { BlobView } from "@/lib/contract/audit";
import type { Json } from "@/lib/core/json";
import type { RunEventType } from "@/lib/core/run/events";
import { get, isRefusedAs } from "../api/request";
import { ModelTryDetail } from "../patch/model-tries";
import { SideEffects } from "../patch/side-effects";
import { StepChangeCard } from "../patch/step-change";
import { ReportLead } from "../queue/report";
import { Attempts } from "../run/attempts";
import { ErrorNotice } from "../ui/notice";
import { Batched, Facts } from "../ui/section";
import { CallCard } from "../values/call";
import { Text } from "../values/text";
import { Block } from "../values/value";
import type { ContentOf, Entry } from "./entry";

/** The entry's content, fetched by itself if it was too large to come with its page. */
function useContent({ event, content }: Entry): { content: Json | undefined; error: Error | null } {
  const hash = event.data.content_hash;
  const blob = useQuery({
    queryKey: ["blob", event.stream, hash],
    queryFn:
      content === undefined && typeof hash === "string"
        ? () => get<BlobView>(`/audit/blobs/${event.stream}/${hash}`)
        : skipToken,
    staleTime: Infinity,
    refetchInterval: false,
  });
  return { content: content ?? blob.data?.content, error: blob.error };
}

function Missing({ error }: { error: Error | null }): ReactNode {
  if (!isRefusedAs("unknown_blob", error)) return <ErrorNotice error={error} />;
  return (
    <p className="flex gap-2 self-start rounded-lg border border-dashed px-3 py-2 text-muted">
      <Eraser className="mt-0.5" /> The record keeps only the hash of this content, as it does once a run is erased.
    </p>
  );
}

export function RawEvent({ entry }: { entry: Entry }): ReactNode {
  const { content, error } = useContent(entry);
  return (
    <div className="grid grid-cols-1 gap-2 @2xl:auto-cols-fr @2xl:grid-flow-col @2xl:grid-cols-none">
      <Block label="The event" value={entry.event} />
      {content !== undefined && <Block label="Its content" value={content} />}
      <Missing error={error} />
    </div>
  );
}

export function Gap({ expected, actual }: { expected: string; actual: string }): ReactNode {
  return (
    <div className="card px-3 py-2">
      <Facts facts={{ Expected: <Text>{expected}</Text>, Actual: <Text>{actual}</Text> }} />
    </div>
  );
}

const EVIDENCE: { [Type in RunEventType]?: (content: ContentOf<Type>) => ReactNode } = {
  "escalation.opened": ({ report, call }) => (
    <>
      <ReportLead report={report} source="rules" />
      {call && <CallCard call={call} />}
      {report.steps?.[0]?.degradation_details && <Gap {...report.steps[0].degradation_details} />}
      {report.history.length > 0 && <Attempts attempts={report.history} />}
    </>
  ),
  "escalation.reported": ({ judgement }) => <ReportLead report={judgement} source="model" />,
  "model.tried": (modelTry) => (
    <div className="card px-3 py-2">
      <ModelTryDetail modelTry={modelTry} />
    </div>
  ),
  "patch.proposed": ({ assessment: { diff, impact_assessment, review_rationale, digest } }) => (
    <ul className="card divide-y">
      <li className="px-3 py-2.5">
        <Facts
          facts={{
            "Work lost": <Text>{impact_assessment.estimated_rewind_cost}</Text>,
            "Side effects": <SideEffects effects={diff.side_effects} />,
            "Why this risk": <Text>{review_rationale}</Text>,
            "New goal": diff.goal && <Text>{diff.goal.after}</Text>,
            "New constraints": diff.constraints && <Text>{diff.constraints.after.join("\n") || "None"}</Text>,
            Guidance: diff.guidance.length > 0 && <Text>{diff.guidance.map(({ text }) => text).join("\n")}</Text>,
            Digest: <code className="text-xs wrap-anywhere">{digest}</code>,
          }}
        />
      </li>
      <Batched items={diff.steps}>
        {(change) => <StepChangeCard key={change.step_id} change={change} open={false} selected={false} />}
      </Batched>
    </ul>
  ),
};

/** What a person had before them at this event, drawn from the record and not from the run as it is now. */
export function EventEvidence({ entry }: { entry: Entry }): ReactNode {
  const draw = EVIDENCE[entry.event.type as RunEventType];
  // Only then is the content fetched, which for another event may be an output of megabytes.
  return draw && <Drawn entry={entry} draw={draw} />;
}

function Drawn({ entry, draw }: { entry: Entry; draw: (content: never) => ReactNode }): ReactNode {
  const { content, error } = useContent(entry);
  return (
    <div className="space-y-2 py-1">
      {entry.event.type !== "model.tried" && <p className="text-xs text-muted">What people were shown</p>}
      {content !== undefined && draw(content as never)}
      <Missing error={error} />
    </div>
  );
}
