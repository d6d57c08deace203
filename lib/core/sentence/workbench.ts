import type { Operation } from "../patch/operation";
import type { StepDefinition, StepStatus } from "../plan/step";
import type { Tool } from "../plan/tool";
import { allSteps } from "../run/lookup";
import { toolNamed, type Run } from "../run/state";
import { Names } from "./names";
import { cite, Unclear } from "./unclear";

/** A patch being put together, command by command, and the plan as it leaves it so far. */
export class Workbench {
  operations: Operation[];
  addsToEarlier: boolean;
  /** What each command did, in words. */
  readonly phrases: string[] = [];
  /** The step that the last command was about, for "it". */
  lastStepId: string | undefined;
  private ownNames: Names<string> | undefined;

  /** `choices` are the operator's answers to the questions that this sentence raised before, in order. */
  constructor(
    readonly run: Run,
    readonly selectedId: string | null,
    readonly choices: string[],
    earlier: readonly Operation[],
  ) {
    this.operations = [...earlier];
    this.addsToEarlier = earlier.length > 0;
  }

  get constraints(): string[] {
    const last = this.operations.findLast((operation) => operation.operation === "SET_CONSTRAINTS");
    return last?.constraints ?? this.run.brief.constraints;
  }

  get stepIds(): string[] {
    return [...allSteps(this.run).map((step) => step.definition.id), ...this.inserted.map((step) => step.id)];
  }

  get stepNames(): Names<string> {
    const { inserted, run } = this;
    const namesOf = (id: string): (string | undefined)[] => {
      const step = run.steps.get(id)?.definition ?? inserted.find((added) => added.id === id);
      return [id, step?.title, step?.tool];
    };
    return (this.ownNames ??= new Names(this.stepIds, namesOf));
  }

  statusOf(id: string): StepStatus {
    return this.run.steps.get(id)?.status ?? "pending";
  }

  toolOf({ id, tool }: StepDefinition): Tool {
    if (tool === undefined) throw new Unclear(`${cite(id)} is a decision point, and calls no tool.`);
    return toolNamed(this.run, tool);
  }

  step(id: string): StepDefinition {
    let step = this.run.steps.get(id)?.definition;
    for (const operation of this.operations.filter((other) => subjectOf(other) === id)) {
      if (operation.operation === "DELETE") step = undefined;
      else if (operation.operation === "REORDER") step &&= { ...step, ...operation.new_step_definition };
      else if ("new_step_definition" in operation) step = operation.new_step_definition;
    }
    if (!step) throw new Unclear(`This patch already drops ${cite(id)}. To begin anew, start with “start over;”.`);
    return step;
  }

  add(operation: Operation): void {
    if (operation.operation === "INSERT") this.ownNames = undefined;
    this.operations.push(operation);
  }

  clear(): void {
    this.operations = [];
    this.addsToEarlier = false;
    this.phrases.length = 0;
    this.ownNames = undefined;
  }

  /** Changes a step. It keeps one operation, however often it is changed. */
  change(id: string, fields: Partial<StepDefinition>): void {
    const step = { ...this.step(id), ...fields };
    const earlier = this.take((operation) => subjectOf(operation) === id && "new_step_definition" in operation);
    const { reason, rollback } = earlier.at(-1) ?? {};
    const common = { ...(reason !== undefined && { reason }), ...(rollback && { rollback }) };
    const onlyMoves =
      Object.keys(fields).join() === "depends_on" && earlier.every(({ operation }) => operation === "REORDER");
    if (earlier.some(({ operation }) => operation === "INSERT")) {
      // It must exist before any other operation names it.
      this.operations.unshift({ operation: "INSERT", new_step_definition: step, ...common });
    } else if (onlyMoves) {
      this.add({
        operation: "REORDER",
        target_step_id: id,
        new_step_definition: { depends_on: step.depends_on },
        ...common,
      });
    } else {
      this.add({ operation: "MODIFY", target_step_id: id, new_step_definition: step, ...common });
    }
  }

  drop(id: string): void {
    this.take((operation) => subjectOf(operation) === id && operation.operation !== "GUIDE");
    if (this.run.steps.has(id)) return this.add({ operation: "DELETE", target_step_id: id });
    this.ownNames = undefined;
    for (const operation of [...this.operations]) {
      const links = "new_step_definition" in operation ? operation.new_step_definition.depends_on : [];
      if (links.includes(id))
        this.change(subjectOf(operation) ?? "", { depends_on: links.filter((link) => link !== id) });
    }
  }

  /** Removes the operations that match, and returns them. */
  take(matches: (operation: Operation) => boolean): Operation[] {
    const taken = this.operations.filter(matches);
    this.operations = this.operations.filter((operation) => !matches(operation));
    return taken;
  }

  private get inserted(): StepDefinition[] {
    return this.operations.flatMap((operation) =>
      operation.operation === "INSERT" ? operation.new_step_definition : [],
    );
  }
}

function subjectOf(operation: Operation): string | undefined {
  return operation.operation === "INSERT" ? operation.new_step_definition.id : operation.target_step_id;
}
