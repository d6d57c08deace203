import { useState, type ReactNode } from "react";
import type { Operation } from "@/lib/core/patch/operation";
import { clip, listOf } from "@/lib/core/text";
import { titleOf } from "../plan-graph/graph-step";
import { Line } from "../values/text";
import { Proposal, type StepDialogProps } from "./proposal";
import { editArguments, readersOf, redo, reject, rollBack, takeBranch, undoArguments } from "./step-operations";
import { useArgumentsForm } from "./use-arguments-form";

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

export function ArgumentsDialog(props: StepDialogProps): ReactNode {
  const [{ run, step }] = useState(props);
  const form = useArgumentsForm(
    run.tools.find(({ name }) => name === step.tool)?.input_schema,
    step.args,
    `arguments/${run.id}/${run.plan_version}/${step.id}`,
  );
  function operations(): Operation[] | null {
    const args = form.read();
    return args && editArguments(props.step, args);
  }
  return (
    <Proposal
      {...props}
      verb="Edit"
      onPatch={(patch) => {
        form.reset();
        props.onPatch(patch);
      }}
      onClose={() => {
        form.reset();
        props.onClose();
      }}
      description="A value with “$from” is read from another step; type over it to set your own."
      operations={operations}
    >
      {form.fields}
    </Proposal>
  );
}
