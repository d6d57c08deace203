import { useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { OverrideType } from "@/lib/core/patch/operation";
import { useMe } from "../api/me";
import { post } from "../api/request";
import { Select } from "../ui/fields";
import { SentenceBox } from "./sentence-box";

const TYPES: Record<OverrideType, string> = {
  REDIRECTION: "Redirect",
  STEP_REJECTION: "Reject a step",
  GOAL_MODIFICATION: "Change the goal",
  CONSTRAINT_CHANGE: "Change constraints",
};

interface OverrideBoxProps {
  runId: string;
  stepId: string | null;
  onStarted: (patch: PatchView) => void;
}

export function OverrideBox({ runId, stepId, onStarted }: OverrideBoxProps): ReactNode {
  const { model } = useMe();
  const [type, setType] = useState("REDIRECTION");
  return (
    <SentenceBox
      suggests
      label={stepId === null ? "Say what should change in this run" : "Say what should happen to this step"}
      submitLabel="Draft patch"
      draftKey={`${runId}/${stepId}`}
      runId={runId}
      stepId={stepId}
      send={(instruction) =>
        post<PatchView>(`/runs/${runId}/overrides`, { type, step_id: stepId, instruction }).then(onStarted)
      }
    >
      {model !== null && (
        <Select
          label="Kind of override"
          value={type}
          options={TYPES}
          onChange={setType}
          className="border-transparent text-muted"
        />
      )}
    </SentenceBox>
  );
}
