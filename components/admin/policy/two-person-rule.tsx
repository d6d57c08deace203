import { useState, type ReactNode } from "react";
import { useMe } from "../../api/me";
import { useAction } from "../../api/queries";
import { request } from "../../api/request";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/form-dialog";
import { Group } from "../group";
import { useIsAdmin } from "../use-is-admin";

const MEANING = {
  on: "A high-risk patch needs a reviewer who is none of its authors.",
  off: "A reviewer may approve their own high-risk patch.",
};

export function TwoPersonRule(): ReactNode {
  const state = useMe().policy.two_person_rule ? "on" : "off";
  const [wanted, setWanted] = useState<"on" | "off" | null>(null);
  const change = useAction(
    () => request("PUT", "/api/v1/policy", { two_person_rule: wanted === "on" }),
    () => setWanted(null),
  );
  const opposite = state === "on" ? "off" : "on";
  return (
    <Group title="Two-person rule" about="It binds admins too. Turn it off only for a team of one.">
      <div className="card flex min-h-12 items-center justify-between gap-3 py-2 pr-2 pl-3">
        <p>
          <strong className="font-medium">It is {state}.</strong> {MEANING[state]}
        </p>
        {useIsAdmin() && <Button onClick={() => setWanted(opposite)}>Turn {opposite}</Button>}
      </div>
      {wanted && (
        <FormDialog
          danger={wanted === "off"}
          title={`Turn the two-person rule ${wanted}`}
          description={`${MEANING[wanted]} The change goes on the record.`}
          submitLabel={`Turn ${wanted}`}
          action={change}
          onSubmit={() => change.mutate()}
          onClose={() => setWanted(null)}
        />
      )}
    </Group>
  );
}
