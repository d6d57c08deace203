import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { GrantedApproval } from "@/lib/contract/controls";
import type { EscalationView } from "@/lib/contract/escalations";
import type { Call } from "@/lib/core/escalation/escalation";
import { parseJson, stringifyJson } from "@/lib/core/json";
import { clip, count } from "@/lib/core/text";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Confirmation, NoteField } from "../ui/decision-fields";
import { Field } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { EFFECT } from "../ui/looks";
import { toast } from "../ui/toast";
import { useDraft } from "../ui/use-draft";
import { Line } from "../values/text";
import { ConditionField } from "./condition-field";
import { LimitFields } from "./limit-fields";
import { conditionOf, limitsOf, type Limit } from "./limits";

const HOURS = { "1": "For an hour", "8": "For 8 hours", "24": "For a day", "168": "For a week" };

interface Form {
  limits: Limit[];
  closed: boolean;
  /** A condition typed by hand, which then stands in for the limits. */
  written: string | null;
  anyAgent: boolean;
  /** `run`, `until`, or a number of hours. */
  lasts: string;
  until: string;
  note: string;
}

interface StandingApprovalDialogProps {
  escalation: EscalationView;
  call: Call;
  onClose: () => void;
}

export function StandingApprovalDialog({ escalation, call, onClose }: StandingApprovalDialogProps): ReactNode {
  const { tool, args } = call;
  const [draft, setDraft] = useDraft(`${escalation.id}/${escalation.digest}/standing`);
  const form: Form = draft
    ? parseJson(draft)
    : { limits: limitsOf(args), closed: true, written: null, anyAgent: false, lasts: "run", until: "", note: "" };
  const condition = form.written ?? conditionOf(form.limits, args, form.closed);

  const grant = useAction(
    async () => {
      if (condition === null) throw new Error("One of the limits cannot be read. Mend it, or set it to Anything.");
      return post<GrantedApproval>("/standing-approvals", {
        tool,
        condition: condition.trim() || null,
        agent: form.anyAgent && form.lasts !== "run" ? null : escalation.agent_name,
        ...(form.lasts === "run" ? { run_id: escalation.run_id } : { until: endOf(form).toISOString() }),
        note: form.note || null,
      });
    },
    ({ released }) => {
      setDraft("");
      toast(`Standing approval given. It released ${count(released.length, "waiting call")}.`);
      onClose();
    },
  );
  function change(changes: Partial<Form>): void {
    if (grant.isError) grant.reset();
    setDraft(stringifyJson({ ...form, ...changes }));
  }

  return (
    <FormDialog
      title="Give a standing approval"
      description="Calls within these limits run without asking, and so do those that wait now. Each use goes on the record under your name, and you can revoke it at any time."
      submitLabel="Give standing approval"
      action={grant}
      onSubmit={() => grant.mutate()}
      onClose={onClose}
    >
      <fieldset className="min-w-0 space-y-2">
        <legend className="flex w-full items-center justify-between gap-2 font-medium">
          <span className="min-w-0 wrap-anywhere">
            Calls of{" "}
            <code className="text-xs font-semibold">
              <Line>{tool}</Line>
            </code>
          </span>
          <Badge look={EFFECT[call.effect]} />
        </legend>
        {form.written === null ? (
          <>
            <LimitFields args={args} limits={form.limits} onChange={(limits) => change({ limits })} />
            <label className="flex min-h-6 w-fit cursor-pointer items-center gap-2">
              <input
                type="checkbox"
                className="size-4"
                checked={form.closed}
                onChange={(event) => change({ closed: event.target.checked })}
              />
              With no other arguments
            </label>
          </>
        ) : (
          <div className="card flex flex-wrap items-center justify-between gap-2 px-3 py-2 text-muted">
            Your own condition sets the limits.
            <Button icon={Undo2} onClick={() => change({ written: null })}>
              Back to the form
            </Button>
          </div>
        )}
      </fieldset>
      <ConditionField condition={condition} args={args} onChange={(written) => change({ written })} />
      <Reach form={form} agent={escalation.agent_name} onChange={change} />
      <Confirmation>I approve every call within these limits, without seeing it</Confirmation>
      <NoteField value={form.note} onChange={(note) => change({ note })} />
    </FormDialog>
  );
}

function endOf({ lasts, until }: Form): Date {
  return new Date(lasts === "until" ? until : Date.now() + Number(lasts) * 3_600_000);
}

interface ReachProps {
  form: Form;
  agent: string;
  onChange: (changes: Partial<Form>) => void;
}

function Reach({ form: { lasts, until, anyAgent }, agent, onChange }: ReachProps): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label="Lasts">
        {(control) => (
          <select {...control} value={lasts} onChange={(event) => onChange({ lasts: event.target.value })}>
            <option value="run">For this run only</option>
            {Object.entries(HOURS).map(([hours, label]) => (
              <option key={hours} value={hours}>
                {label}
              </option>
            ))}
            <option value="until">Until a time…</option>
          </select>
        )}
      </Field>
      <Field label="Agent">
        {(control) => (
          <select
            {...control}
            disabled={lasts === "run"}
            value={String(anyAgent && lasts !== "run")}
            onChange={(event) => onChange({ anyAgent: event.target.value === "true" })}
          >
            <option value="false">Only {clip(agent, 40)}</option>
            <option value="true">Any agent</option>
          </select>
        )}
      </Field>
      {lasts === "until" && (
        <Field label="Until" hint="In your own time zone.">
          {(control) => (
            <input
              {...control}
              required
              type="datetime-local"
              max="9999-01-01T00:00"
              value={until}
              onChange={(event) => onChange({ until: event.target.value })}
            />
          )}
        </Field>
      )}
    </div>
  );
}
