import { useState, type ReactNode } from "react";
import type { Operation } from "@/lib/core/patch/operation";
import { clip } from "@/lib/core/text";
import { Field } from "../ui/fields";
import { useDraft } from "../ui/use-draft";
import { Line } from "../values/text";
import { named, Proposal, type StepDialogProps } from "./proposal";
import { insert, insertBetween } from "./step-operations";
import { useArgumentsForm } from "./use-arguments-form";

/** Inserts a step beside one; or, given `from`, on the link from that step to it. */
export function InsertDialog({ from, ...props }: StepDialogProps & { from?: string }): ReactNode {
  const { run, step } = props;
  const [tools] = useState(run.tools);
  const draftKey = `insert/${run.id}/${step.id}`;
  const [toolName, setToolName] = useDraft(`${draftKey}/tool`);
  const tool = tools.find(({ name }) => name === toolName);
  const [side, setSide] = useState<"before" | "after">("after");
  const [title, setTitle] = useDraft(`${draftKey}/title`);
  const form = useArgumentsForm(tool?.input_schema, {}, `${draftKey}/arguments`);
  function forget(): void {
    for (const clear of [setToolName, setTitle]) clear("");
    form.reset();
  }
  function operations(): Operation[] | null {
    const args = form.read();
    if (!args) return null;
    const call = { tool: tool?.name, title: title || undefined, args };
    return from === undefined ? insert(run, step, side, call) : insertBetween(run, from, step, call);
  }
  return (
    <Proposal
      {...props}
      verb={from === undefined ? "Insert a step next to" : `Insert a step between ${named(run, from)} and`}
      onPatch={(patch) => {
        forget();
        props.onPatch(patch);
      }}
      onClose={() => {
        forget();
        props.onClose();
      }}
      description="Pick one of the agent's tools."
      operations={operations}
    >
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <Field label="Tool" hint={tool?.description && <Line>{tool.description}</Line>}>
          {(control) => (
            <select
              {...control}
              required
              value={tool?.name ?? ""}
              onChange={(event) => {
                setToolName(event.target.value);
                form.reset();
              }}
            >
              <option value="">Choose…</option>
              {tools.map(({ name }) => (
                <option key={name} value={name}>
                  {clip(name, 80)}
                </option>
              ))}
            </select>
          )}
        </Field>
        {from === undefined && (
          <Field label="Place">
            {(control) => (
              <select {...control} value={side} onChange={(event) => setSide(event.target.value as typeof side)}>
                <option value="after">After this step</option>
                <option value="before">Before this step</option>
              </select>
            )}
          </Field>
        )}
      </div>
      <Field label="Title (optional)">
        {(control) => <input {...control} value={title} onChange={(event) => setTitle(event.target.value)} />}
      </Field>
      {tool && form.fields}
    </Proposal>
  );
}
