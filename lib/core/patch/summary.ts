import { listOf } from "../text";
import type { Operation } from "./operation";

/** One sentence for operations that came without one. */
export function summarise(operations: readonly Operation[]): string {
  const sentence = listOf(operations.flatMap(phrase), 4);
  return `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}.`;
}

function phrase(operation: Operation): string | [] {
  const step = `"${operation.target_step_id}"`;
  switch (operation.operation) {
    case "RETAIN":
      return [];
    case "MODIFY":
      return `change ${step}`;
    case "DELETE":
      return `remove ${step}`;
    case "INSERT":
      return `add "${operation.new_step_definition.id}"`;
    case "REORDER":
      return `move ${step}`;
    case "RETRY":
      return `${operation.rollback ? "redo" : "retry"} ${step}`;
    case "SKIP":
      return `skip ${step}`;
    case "ACCEPT":
      return `accept the output of ${step}`;
    case "SET_OUTPUT":
      return `supply the output of ${step}`;
    case "SWITCH_BRANCH":
      return `take the branch "${operation.branch}" at ${step}`;
    case "SET_GOAL":
      return "change the goal";
    case "SET_CONSTRAINTS":
      return "change the constraints";
    case "GUIDE":
      return "guide the agent";
  }
}
