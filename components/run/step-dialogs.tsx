import { useState, type ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import type { RunView, StepView } from "@/lib/contract/runs";
import type { Operation, OverrideType } from "@/lib/core/patch/operation";
import { sourcesOf } from "@/lib/core/plan/references";
import type { Tool } from "@/lib/core/plan/tool";
import { clip, listOf } from "@/lib/core/text";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { titleOf } from "../plan-graph/graph-step";
import { NoteField } from "../ui/decision-fields";
import { Field, SearchBox } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { Batched } from "../ui/section";
import { Line } from "../values/text";
import {
  editArguments,
  insert,
  readersOf,
  redo,
  reject,
  reorder,
  rollBack,
  takeBranch,
  undoArguments,
} from "./step-operations";
import { useArgumentsForm } from "./use-arguments-form";

export interface StepDialogProps {
  run: RunView;
  step: StepView;
  onPatch: (patch: PatchView) => void;
  onClose: () => void;
}

interface ProposalProps extends StepDialogProps {
  verb: string;
  description: string;
  type?: OverrideType;
  /** Null while the form has faults. */
  operations: () => Operation[] | null;
  children?: ReactNode;
}

function Proposal({
  run,
  step,
  onPatch,
  onClose,
  verb,
  description,
  type = "REDIRECTION",
  operations,
  children,
}: ProposalProps): ReactNode {
  const [reason, setReason] = useState("");
  const propose = useAction(
    (list: Operation[]) =>
      post<PatchView>(`/runs/${run.id}/overrides`, {
        type,
        step_id: step.id,
        operations: list.map((operation) => ({ ...operation, reason: reason || undefined })),
      }),
    onPatch,
  );
  function submit(): void {
    const list = operations();
    if (list) propose.mutate(list);
  }
  return (
    <FormDialog
      title={`${verb} “${clip(titleOf(step, run.open), 60)}”`}
      description={`${description} Nothing changes until the diff is approved.`}
      submitLabel="Show the diff"
      action={propose}
      onSubmit={submit}
      onClose={onClose}
    >
      {children}
      <NoteField label="Reason" value={reason} onChange={setReason} />
    </FormDialog>
  );
}

export function RejectDialog(props: StepDialogProps): ReactNode {
  const readers = readersOf(props.run, props.step).map((reader) => clip(titleOf(reader), 60));
  const others = readers.length > 0 ? `, with the steps that need its output: ${listOf(readers)}` : "";
  return (
    <Proposal
      {...props}
      verb="Reject"
      type="STEP_REJECTION"
      description={`The step is taken out of the plan${others}.`}
      operations={() => reject(props.run, props.step)}
    />
  );
}

export function RedoDialog(props: StepDialogProps): ReactNode {
  return (
    <Proposal
      {...props}
      verb="Redo"
      description="The step runs again, and so does what follows it."
      operations={() => redo(props.step)}
    />
  );
}

export function RollBackDialog(props: StepDialogProps): ReactNode {
  const [{ run, step }] = useState(props);
  const undoer = run.tools.find(({ name }) => name === step.tool)?.compensate_with;
  const tool = run.tools.find(({ name }) => name === undoer);
  const [undoes, setUndoes] = useState(tool !== undefined);
  const form = useArgumentsForm(tool?.input_schema, tool ? undoArguments(tool, step) : {});
  function operations(): Operation[] | null {
    if (!undoes) return rollBack(props.run, props.step);
    const args = form.read();
    return args && rollBack(props.run, props.step, { tool: undoer, args });
  }
  return (
    <Proposal
      {...props}
      verb="Roll back"
      description="Its output is dropped, and it runs again with all that was built on it."
      operations={operations}
    >
      {tool ? (
        <label className="card flex cursor-pointer gap-2.5 bg-canvas p-3 font-medium">
          <input
            type="checkbox"
            className="mt-0.5 size-4 shrink-0"
            checked={undoes}
            onChange={(event) => setUndoes(event.target.checked)}
          />
          <Line>{`First undo what it did, with ${tool.name}`}</Line>
        </label>
      ) : (
        <p className="text-muted">Its tool names no other that undoes it, so any effect that it had stands.</p>
      )}
      {undoes && form.fields}
    </Proposal>
  );
}

export function TakeBranchDialog({ branch, ...props }: StepDialogProps & { branch: string }): ReactNode {
  return (
    <Proposal
      {...props}
      verb={`Take “${clip(branch, 60)}” at`}
      description="The live branch is abandoned, and this one runs in its place."
      operations={() => takeBranch(props.step, branch)}
    />
  );
}

export function EditDialog(props: StepDialogProps): ReactNode {
  const [{ run, step }] = useState(props);
  const form = useArgumentsForm(run.tools.find(({ name }) => name === step.tool)?.input_schema, step.args);
  function operations(): Operation[] | null {
    const args = form.read();
    return args && editArguments(props.step, args);
  }
  return (
    <Proposal
      {...props}
      verb="Edit"
      description="A value with “$from” is read from another step; type over it to set your own."
      operations={operations}
    >
      {form.fields}
    </Proposal>
  );
}

export function InsertDialog(props: StepDialogProps): ReactNode {
  const [tools] = useState(props.run.tools);
  const [tool, setTool] = useState<Tool | undefined>();
  const [side, setSide] = useState<"before" | "after">("after");
  const [title, setTitle] = useState("");
  const form = useArgumentsForm(tool?.input_schema, {});
  function operations(): Operation[] | null {
    const args = form.read();
    return args && insert(props.run, props.step, side, { tool: tool?.name, title: title || undefined, args });
  }
  return (
    <Proposal
      {...props}
      verb="Insert a step next to"
      description="Pick one of the agent's tools."
      operations={operations}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Tool">
          {(control) => (
            <select
              {...control}
              required
              value={tool?.name ?? ""}
              onChange={(event) => {
                setTool(tools.find(({ name }) => name === event.target.value));
                form.reset();
              }}
            >
              <option value="">Choose…</option>
              {tools.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </Field>
        <Field label="Place">
          {(control) => (
            <select {...control} value={side} onChange={(event) => setSide(event.target.value as typeof side)}>
              <option value="after">After this step</option>
              <option value="before">Before this step</option>
            </select>
          )}
        </Field>
      </div>
      <Field label="Title (optional)">
        {(control) => <input {...control} value={title} onChange={(event) => setTitle(event.target.value)} />}
      </Field>
      {tool && form.fields}
    </Proposal>
  );
}

export function ReorderDialog(props: StepDialogProps): ReactNode {
  const { run, step } = props;
  const [waitsFor, setWaitsFor] = useState(step.depends_on);
  const [search, setSearch] = useState("");
  const reads = new Set(sourcesOf(step.args));
  const others = run.steps.filter(
    (other) => other.id !== step.id && `${other.id} ${other.title}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <Proposal
      {...props}
      verb="Reorder"
      description="Tick the steps that must finish before this one."
      operations={() => reorder(step, waitsFor)}
    >
      {run.steps.length > 10 && <SearchBox label="Find a step" value={search} onChange={setSearch} />}
      <ul aria-label="Runs after" className="card max-h-72 divide-y overflow-y-auto">
        <Batched items={others}>
          {(other) => (
            <li key={other.id}>
              <label className="flex items-center gap-2.5 px-3 py-2">
                <input
                  type="checkbox"
                  className="size-4 shrink-0"
                  disabled={reads.has(other.id)}
                  checked={reads.has(other.id) || waitsFor.includes(other.id)}
                  onChange={(event) =>
                    setWaitsFor(
                      event.target.checked ? [...waitsFor, other.id] : waitsFor.filter((id) => id !== other.id),
                    )
                  }
                />
                <span className="truncate">
                  <Line>{titleOf(other)}</Line>
                </span>
                {reads.has(other.id) && (
                  <span className="ml-auto shrink-0 text-xs text-muted">Its output is needed</span>
                )}
              </label>
            </li>
          )}
        </Batched>
      </ul>
    </Proposal>
  );
}
