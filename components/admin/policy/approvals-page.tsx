"use client";

import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import type { Trial } from "@/lib/contract/policy";
import type { Policy } from "@/lib/core/policy";
import { useAction } from "../../api/queries";
import { post } from "../../api/request";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/form-dialog";
import { Section } from "../../ui/section";
import { faultsOf } from "../faults";
import { Sheet } from "../group";
import { ApprovalRules } from "./approval-rules";
import { ChangeList } from "./change-list";
import { DraftBar } from "./draft-bar";
import { policyChanges } from "./policy-changes";
import { ToolEffects } from "./tool-effects";
import { TrialResult } from "./trial-result";
import { TwoPersonRule } from "./two-person-rule";
import { usePolicyDraft } from "./use-policy-draft";
import { WithPolicy } from "./with-policy";

export function ApprovalsPage(): ReactNode {
  return <WithPolicy>{(policy) => <Approvals policy={policy} />}</WithPolicy>;
}

function Approvals({ policy }: { policy: Policy }): ReactNode {
  const draft = usePolicyDraft(policy, ["approval_rules", "tool_effects"]);
  const { value, edit, save } = draft;
  const trial = useAction((tried: typeof value) => post<Trial>("/policy/try", tried));
  const faultAt = faultsOf(trial.error, trial.variables, value);
  function close(): void {
    trial.reset();
    save.reset();
  }
  const bar = (
    <DraftBar draft={draft} error={trial.error} faultAt={faultAt}>
      <Button variant="primary" icon={FlaskConical} busy={trial.isPending} onClick={() => trial.mutate(value)}>
        Try and save…
      </Button>
    </DraftBar>
  );
  return (
    <Sheet label="Approvals" footer={bar}>
      <ApprovalRules
        rules={value.approval_rules}
        onChange={(rules) => edit({ approval_rules: rules })}
        faultAt={faultAt}
      />
      <ToolEffects rules={value.tool_effects} onChange={(rules) => edit({ tool_effects: rules })} faultAt={faultAt} />
      <TwoPersonRule />
      {trial.isSuccess && (
        <FormDialog
          wide
          title="What this draft would have done"
          description="Nothing is saved yet. Once it is, it holds for every call that has not been handed out."
          submitLabel="Save policy"
          action={save}
          onSubmit={() => save.mutate(trial.variables, { onSuccess: close })}
          onClose={close}
        >
          <Section title="Changes">
            <ChangeList changes={policyChanges(draft.saved, trial.variables)} />
          </Section>
          <TrialResult trial={trial.data} />
        </FormDialog>
      )}
    </Sheet>
  );
}
