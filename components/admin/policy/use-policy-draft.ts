import type { UseMutationResult } from "@tanstack/react-query";
import { useQueryClient } from "@tanstack/react-query";
import { sameJson } from "@/lib/core/json";
import type { Policy } from "@/lib/core/policy";
import { useAction } from "../../api/queries";
import { request } from "../../api/request";
import { toast } from "../../ui/toast";
import { useFormDraft } from "../use-form-draft";

export interface PolicyDraft<Part> {
  /** As it is in force. */
  saved: Part;
  value: Part;
  isChanged: boolean;
  /** What the draft began from, if someone else has changed that since. */
  overtaken: Part | null;
  edit: (changes: Partial<Part>) => void;
  discard: () => void;
  /** Lets the draft replace the other person's change. */
  insist: () => void;
  save: UseMutationResult<Policy, Error, Part>;
}

/** A draft of some fields of the policy. A change that someone makes to other fields does not get in its way. */
export function usePolicyDraft<Field extends keyof Policy>(
  policy: Policy,
  fields: Field[],
): PolicyDraft<Pick<Policy, Field>> {
  type Part = Pick<Policy, Field>;
  const client = useQueryClient();
  const saved = Object.fromEntries(fields.map((field) => [field, policy[field]])) as Part;
  const fresh = { base: saved, version: policy.version, value: saved };
  const [draft, setDraft] = useFormDraft(`policy.${fields.join()}`, fresh);
  const isChanged = !sameJson(draft.value, saved);
  const overtaken = isChanged && !sameJson(draft.base, saved) ? draft.base : null;
  const save = useAction(
    (value: Part) =>
      request<Policy>("PUT", "/api/v1/policy", { ...value, if_version: overtaken ? draft.version : policy.version }),
    (answer, sent) => {
      // Without this, the old policy would show for a moment.
      client.setQueryData(["live", "/policy", {}], answer);
      if (sameJson(sent, draft.value)) setDraft(null);
      toast(`Saved as version ${answer.version}`);
    },
  );
  return {
    saved,
    value: draft.value,
    isChanged,
    overtaken,
    save,
    edit(changes) {
      const value = { ...draft.value, ...changes };
      setDraft(sameJson(value, saved) ? null : { ...(isChanged ? draft : fresh), value });
    },
    discard() {
      save.reset();
      setDraft(null);
    },
    insist() {
      save.reset();
      setDraft({ ...fresh, value: draft.value });
    },
  };
}
