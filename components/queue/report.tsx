import { Cog, Lightbulb, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { Judgement } from "@/lib/core/escalation/escalation";
import type { Source } from "@/lib/core/model-try";
import { Text } from "../values/text";

const SOURCE: Record<Source, string> = {
  model: "Written by the model, and checked against the record",
  rules: "Written by rules, from the record",
  person: "Written by a person",
};

/** What blocks the run, and what to do about it. */
export function ReportLead({ report, source }: { report: Judgement; source: Source }): ReactNode {
  const SourceIcon = source === "model" ? Sparkles : Cog;
  return (
    <div className="card space-y-2 bg-canvas px-3.5 py-3">
      <p className="text-base font-medium">
        <Text>{report.blocking_issue}</Text>
      </p>
      <p className="flex gap-2">
        <Lightbulb role="img" aria-label="Recommended" className="mt-0.5 text-accent" />
        <span className="min-w-0">
          <Text>{report.recommended_human_action}</Text>
        </span>
      </p>
      <p className="flex items-center gap-2 text-xs text-muted">
        <SourceIcon className="mx-px size-3.5" /> {SOURCE[source]}
      </p>
    </div>
  );
}
