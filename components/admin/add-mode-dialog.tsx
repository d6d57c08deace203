import type { ChangeEvent, ReactNode } from "react";
import type { FailureMode } from "@/lib/core/check/failure-mode";
import type { JsonObject } from "@/lib/core/json";
import { Field } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { useValueForm } from "../values/use-value-form";
import { useCheckSettings } from "./use-check-settings";
import { useFormDraft } from "./use-form-draft";

const TESTS = {
  contains: { label: "Contains text", name: "Text", schema: { type: "string", description: "In any case" } },
  equals: { label: "Equals a value", name: "Value", schema: {} },
  pattern: { label: "Matches a pattern", name: "Pattern", schema: { type: "string", description: "RE2 syntax" } },
  schema: { label: "Fits a JSON Schema", name: "Schema", schema: { type: "object" } },
} satisfies Record<string, { label: string; name: string; schema: JsonObject }>;

const CHOICES = {
  test: Object.fromEntries(Object.entries(TESTS).map(([test, { label }]) => [test, label])),
  status: { failure: "A failure", degraded: "Degraded", unknown: "Unverified" },
  advice: { escalate: "Look into it", retry: "Retry", skip: "Skip", rollback: "Roll back", continue: "Go on" },
};

const BLANK = {
  id: "",
  description: "",
  tools: "",
  path: "",
  test: "contains" as keyof typeof TESTS,
  status: "failure" as FailureMode["status"],
  advice: "escalate" as FailureMode["recommended_action"],
};

export function AddModeDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useFormDraft("failure-mode", BLANK);
  const { name, schema } = TESTS[typed.test];
  const operand = useValueForm([{ name, schema, required: true, initial: undefined }], "admin.failure-mode.operand");
  const change = useCheckSettings(close);

  function close(): void {
    setTyped(null);
    operand.reset();
    onClose();
  }

  function submit(): void {
    const values = operand.read();
    if (values === null) return;
    const tools = typed.tools.split(",").flatMap((tool) => tool.trim() || []);
    const mode: FailureMode = {
      id: typed.id.trim(),
      description: typed.description,
      tools: tools.length > 0 ? tools : undefined,
      match: { path: typed.path || undefined, [typed.test]: values[name] },
      status: typed.status,
      recommended_action: typed.advice,
    };
    change.mutate(({ added, disabled }) => ({ added: [...added, mode], disabled }));
  }

  const bind = (key: keyof typeof BLANK): object => ({
    value: typed[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setTyped({ ...typed, [key]: target.value }),
  });
  const choice = (label: string, key: keyof typeof CHOICES): ReactNode => (
    <Field label={label}>
      {(control) => (
        <select {...control} {...bind(key)}>
          {Object.entries(CHOICES[key]).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );

  return (
    <FormDialog
      title="Add a failure mode"
      description="Describe an output that looks like a success and is not. The change goes on the record."
      submitLabel="Add"
      action={change}
      onSubmit={submit}
      onClose={close}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Id" hint="Such as payment_pending">
          {(control) => <input {...control} {...bind("id")} required />}
        </Field>
        <Field label="Tools (optional)" hint="With commas between. Empty for every tool.">
          {(control) => <input {...control} {...bind("tools")} />}
        </Field>
      </div>
      <Field label="Description" hint="Operators read this when an output is held.">
        {(control) => <input {...control} {...bind("description")} required />}
      </Field>
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Place (optional)" hint="Such as /status. Empty for the whole output.">
          {(control) => <input {...control} {...bind("path")} />}
        </Field>
        {choice("Test", "test")}
      </div>
      {operand.fields}
      <div className="grid grid-cols-2 gap-3">
        {choice("Counts as", "status")}
        {choice("Advice", "advice")}
      </div>
    </FormDialog>
  );
}
