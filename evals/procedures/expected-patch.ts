import { withoutNulls } from "../../lib/core/fields";
import type { JsonObject } from "../../lib/core/json";
import { operationsInputSchema, type Operation } from "../../lib/core/patch/operation";
import { get } from "../../lib/core/run/lookup";
import type { Run } from "../../lib/core/run/state";
import type { Edit } from "../case";

/** Operations that make an edit. Their free text is only the words that it asks for. */
export function operationsOf(edit: Edit, run: Run): Operation[] {
  const { insert = [], change = {}, drop = [], redo = [], operations = [], goal, constraint, guidance } = edit;
  const on = (operation: string, id: string): object => ({ operation, target_step_id: id, rollback: true });
  const textOf = (words: string[]): string => ["New:", ...words].join(" ");
  const changed = (id: string, fields: JsonObject): object => {
    const { definition } = get(run, "steps", id);
    const args = withoutNulls({ ...(fields.tool ? {} : definition.args), ...(fields.args as JsonObject) });
    return { ...on("MODIFY", id), new_step_definition: { ...definition, ...fields, args } };
  };
  const kept = operations.find((operation) => operation.operation === "SET_CONSTRAINTS") ?? run.brief;
  return operationsInputSchema.parse([
    ...operations,
    ...insert.map((step) => ({ operation: "INSERT", new_step_definition: step })),
    ...Object.entries(change).map(([id, fields]) => changed(id, fields)),
    ...drop.map((id) => on("DELETE", id)),
    ...redo.map((id) => on("RETRY", id)),
    ...(goal ? [{ operation: "SET_GOAL", goal: textOf(goal) }] : []),
    ...(constraint ? [{ operation: "SET_CONSTRAINTS", constraints: [...kept.constraints, textOf(constraint)] }] : []),
    ...(guidance ? [{ operation: "GUIDE", text: textOf(guidance) }] : []),
  ]);
}
