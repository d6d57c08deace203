import { sameJson, stringifyJson } from "../json";
import type { StepDefinition } from "../plan/step";
import type { Effect } from "../plan/tool";
import { stepFaults } from "../plan/validate";
import type { Fault } from "../refusal";
import { callableTools } from "../run/prepare-call";
import { toolNamed, type Run, type Step } from "../run/state";
import type { Operation } from "./operation";

export interface Adapted {
  operations: [Operation, string][];
  /** Of the calls that the guidance asks for. They count for the risk, although no step makes them yet. */
  effects: Effect[];
  faults: Fault[];
}

/** In an open run, only a waiting call can be edited or rejected. All else is put into words for the agent. */
export function adaptToOpenRun(run: Run, operations: [Operation, string][], who: string): Adapted {
  const adapted: Adapted = { operations: [], effects: [], faults: [] };
  const latest = new Map(operations.map(([operation]) => [whatItReplaces(operation), operation]));
  for (const [operation, path] of operations) {
    if (latest.get(whatItReplaces(operation)) !== operation) continue;
    const step = operation.target_step_id === undefined ? undefined : run.steps.get(operation.target_step_id);
    const keep = (kept: Operation = operation): void => void adapted.operations.push([kept, path]);
    const tell = (text: string): void => {
      const words = operation.reason ? `${text} Reason: ${operation.reason}` : text;
      keep({ operation: "GUIDE", target_step_id: step?.definition.id, text: words });
    };
    const askFor = (wanted: StepDefinition, text: string): void => {
      for (const fault of stepFaults(wanted, callableTools(run, wanted.tool), path, true)) adapted.faults.push(fault);
      adapted.effects.push(toolNamed(run, wanted.tool ?? "").effect);
      tell(text);
    };

    if (operation.operation === "SET_GOAL") {
      keep();
      if (operation.goal !== run.brief.goal) tell(`The goal is now: ${operation.goal}`);
    } else if (operation.operation === "SET_CONSTRAINTS") {
      keep();
      const { constraints } = operation;
      if (!sameJson(constraints, run.brief.constraints))
        tell(`The constraints are now: ${constraints.join("; ") || "none"}.`);
    } else if (operation.operation === "INSERT") {
      askFor(operation.new_step_definition, `${who} asks you to call ${said(operation.new_step_definition)}.`);
    } else if (!step || operation.operation === "RETAIN" || operation.operation === "GUIDE") {
      keep();
    } else if (operation.operation === "REORDER") {
      const earlier = operation.new_step_definition.depends_on.join(", ");
      tell(`${who} asks that ${said(step.definition)} comes ${earlier ? `after ${earlier}` : "first"}.`);
    } else if (operation.operation === "MODIFY") {
      const wanted = operation.new_step_definition;
      const callChanges = said(wanted) !== said(step.definition);
      if (!isWaiting(step))
        askFor(wanted, `${who} asks you to call ${said(wanted)} in place of ${said(step.definition)}.`);
      else keep({ ...operation, new_step_definition: { ...wanted, depends_on: [] } });
      if (isWaiting(step) && callChanges) {
        tell(`${who} changed your call ${said(step.definition)} to ${said(wanted)}. Do not make the original call.`);
      }
    } else if (operation.operation === "DELETE" || operation.operation === "SKIP") {
      if (isWaiting(step)) keep({ ...operation, operation: "SKIP" });
      if (!isWaiting(step)) tell(`${who} asks you not to rely on ${said(step.definition)}, and not to repeat it.`);
      else if (operation.reason)
        keep({ operation: "GUIDE", target_step_id: step.definition.id, text: operation.reason });
    } else if (isWaiting(step) || (operation.operation === "RETRY" && step.status === "skipped")) {
      keep();
    } else if (operation.operation === "RETRY") {
      askFor(step.definition, `${who} asks you to call ${said(step.definition)} again.`);
    } else if (operation.operation === "SET_OUTPUT") {
      tell(`${who} says that the result of ${said(step.definition)} is ${stringifyJson(operation.output)}.`);
    } else {
      keep();
    }
  }
  return adapted;
}

/** Of several operations that replace the same thing whole, the agent must hear only the last. */
function whatItReplaces(operation: Operation): unknown {
  const { operation: kind, target_step_id: id } = operation;
  if (kind === "MODIFY") return `MODIFY ${id}`;
  return kind === "SET_GOAL" || kind === "SET_CONSTRAINTS" ? kind : operation;
}

function isWaiting({ status, escalation_id }: Step): boolean {
  return status === "pending" || escalation_id !== null;
}

function said({ tool, args }: StepDefinition): string {
  return `${tool} ${stringifyJson(args)}`;
}
