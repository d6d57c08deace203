"use client";

import { useState, type ReactNode } from "react";
import type { Policy } from "@/lib/core/policy";
import { count } from "@/lib/core/text";
import { Button } from "../ui/button";
import { Confirmation } from "../ui/decision-fields";
import { FormDialog } from "../ui/form-dialog";
import { Facts } from "../ui/section";
import { Text } from "../values/text";
import { faultsOf } from "./faults";
import { Group, Sheet } from "./group";
import { ListField, TextField } from "./inputs";
import { DraftBar } from "./policy/draft-bar";
import { usePolicyDraft } from "./policy/use-policy-draft";
import { WithPolicy } from "./policy/with-policy";
import { useIsAdmin } from "./use-is-admin";

export function PrivacyPage(): ReactNode {
  return <WithPolicy>{(policy) => <Privacy policy={policy} />}</WithPolicy>;
}

function Privacy({ policy }: { policy: Policy }): ReactNode {
  const draft = usePolicyDraft(policy, ["privacy"]);
  const { value, saved, save } = draft;
  const { masked_fields, retention_days: days } = value.privacy;
  const [confirming, setConfirming] = useState(false);
  const faultAt = faultsOf(save.error, save.variables, value);
  const edit = (change: Partial<Policy["privacy"]>): void => draft.edit({ privacy: { ...value.privacy, ...change } });
  const erasesMore = days !== null && days > 0 && days < (saved.privacy.retention_days ?? Infinity);
  const readOnly = !useIsAdmin();

  const bar = (
    <DraftBar draft={draft} error={save.error} faultAt={faultAt}>
      <Button
        variant="primary"
        busy={save.isPending}
        onClick={() => (erasesMore ? setConfirming(true) : save.mutate(value))}
      >
        Save policy
      </Button>
    </DraftBar>
  );
  return (
    <Sheet label="Privacy" footer={bar}>
      <Group
        title="Masked fields"
        about="Keys, tokens, passwords and what a tool’s schema marks are always masked for people and the model. Agents get the true values."
      >
        <div className="card p-3">
          {readOnly ? (
            <Facts facts={{ "Also masked": <Text>{masked_fields.join(", ") || "No other fields"}</Text> }} />
          ) : (
            <ListField
              label="Also mask"
              placeholder="ssn, date_of_birth, *_iban"
              hint="Names of fields in arguments and outputs, at any depth. * stands for any characters."
              error={faultAt("/privacy/masked_fields")}
              value={masked_fields}
              onChange={(fields) => edit({ masked_fields: fields })}
            />
          )}
        </div>
      </Group>
      <Group
        title="Retention"
        about="Erasing a run deletes its goal, arguments, outputs and notes. Who decided what stays on the record, which still verifies."
      >
        <div className="card p-3 [&_input]:max-w-40">
          {readOnly ? (
            <Facts
              facts={{
                "Runs are kept":
                  days === null
                    ? "Until an admin erases them"
                    : `For ${count(days, "day")} after they end, unless under a legal hold`,
              }}
            />
          ) : (
            <TextField
              label="Days to keep a run after it ends"
              inputMode="numeric"
              placeholder="No limit"
              hint="A run under a legal hold is kept. Place a hold, or erase a run at once, on the run’s page."
              error={faultAt("/privacy/retention_days")}
              value={String(days ?? "")}
              onChange={(text) => /^\d{0,5}$/.test(text) && edit({ retention_days: text === "" ? null : Number(text) })}
            />
          )}
        </div>
      </Group>
      {confirming && days !== null && (
        <FormDialog
          danger
          title={`Erase runs after ${count(days, "day")}`}
          description="Runs that ended longer ago than that, and have no legal hold, start to be erased within a minute."
          submitLabel="Save and erase"
          action={save}
          onSubmit={() => save.mutate(value, { onSettled: () => setConfirming(false) })}
          onClose={() => setConfirming(false)}
        >
          <Confirmation>I understand that erased content cannot be brought back.</Confirmation>
        </FormDialog>
      )}
    </Sheet>
  );
}
