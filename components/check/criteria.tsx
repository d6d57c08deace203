import { CircleDashed, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { RunView, StepView } from "@/lib/contract/runs";
import type { StepVerdict } from "@/lib/core/check/report";
import { Badge } from "../ui/badge";
import { Text } from "../values/text";

const JUDGED = { label: "Judged by the model", tone: "accent", icon: Sparkles } as const;
const NOT_JUDGED = { label: "Not judged", tone: "neutral", icon: CircleDashed } as const;

export function criteriaOf(run: RunView, step: StepView): string | undefined {
  return step.success_criteria ?? run.tools.find(({ name }) => name === step.tool)?.success_criteria;
}

export function Criteria({ text, verdict }: { text: string; verdict: StepVerdict | null }): ReactNode {
  return (
    <div className="space-y-1">
      <p>
        <Text>{text}</Text>
      </p>
      <Badge look={verdict?.success_criteria === "judged" ? JUDGED : NOT_JUDGED} />
    </div>
  );
}
