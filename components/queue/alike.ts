import type { PatchView } from "@/lib/contract/patches";
import { sameJson, stableJson, type JsonObject } from "@/lib/core/json";
import { fieldChanges } from "../patch/field-changes";

/** The arguments that every one of the calls has, with one value. */
export function sharedArguments([first = {}, ...rest]: JsonObject[]): JsonObject {
  return Object.fromEntries(
    Object.entries(first).filter(([name, value]) =>
      rest.every((args) => Object.hasOwn(args, name) && sameJson(args[name], value)),
    ),
  );
}

export function ownArguments(args: JsonObject, shared: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([name]) => !Object.hasOwn(shared, name)));
}

/** Groups in the order of their first items. */
export function groupsOf<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  return [...Map.groupBy(items, (item) => stableJson(keyOf(item))).values()] as [Item, ...Item[]][];
}

/** Equal for patches that one diff describes: the same edits, at the same risk, with the same side effects. */
export function shapeOf({ diff, risk }: Pick<PatchView, "diff" | "risk">): unknown {
  const edits = diff?.steps
    .filter(({ change }) => change !== "affected")
    .map(({ change, before, after, running, output, effect }) => ({
      change,
      running,
      output,
      effect,
      tool: (after ?? before)?.tool,
      fields: before && after ? fieldChanges(before, after) : after,
    }));
  const { goal, constraints, guidance, side_effects } = diff ?? {};
  return { risk, edits, goal, constraints, guidance: guidance?.map(({ text }) => text), side_effects };
}
