import type { StepView } from "@/lib/contract/runs";
import { isFinding, type StepVerdict } from "@/lib/core/check/report";

/** The finding against an output that is still in play, and that no person has accepted. */
export function doubtOn({ status, verdict, vouched }: StepView): StepVerdict | undefined {
  const inPlay = status === "held" || (status === "succeeded" && !vouched);
  return inPlay && verdict && isFinding(verdict) ? verdict : undefined;
}
