import { isJsonObject, sameJson, toPointer, type Json } from "../json";
import { holdsMask, MASK } from "../mask";
import type { Operation } from "../patch/operation";
import { invalid } from "../refusal";
import { find } from "../run/lookup";
import type { Run } from "../run/state";
import type { Secrets } from "./secrets";

/** A person's operations, with the true value wherever they send back a mask as they were shown it. */
export function unmaskOperations(operations: readonly Operation[], run: Run, secrets: Secrets): Operation[] {
  return operations.map((operation, index) => {
    const old = standing(operation, run) as Json;
    return unmask(operation as Json, old, secrets.mask(old), ["operations", String(index)]) as Operation;
  });
}

/** A person's output for a step, which may be an edit of the one that it has. */
export function unmaskOutput(output: Json, run: Run, stepId: string | null, secrets: Secrets): Json {
  const old = outputOf(run, stepId);
  return unmask(output, old.output, secrets.mask(old).output, ["output"]);
}

/** For what replaces nothing, so that no mask in it can stand for a secret. */
export function refuseMask(sent: Json, keys: string[]): void {
  unmask(sent, undefined, undefined, keys);
}

/** What an operation replaces, under the operation's own keys. */
function standing(operation: Operation, run: Run): object {
  if (operation.operation === "SET_OUTPUT") return outputOf(run, operation.target_step_id);
  if (operation.operation === "MODIFY") {
    return { new_step_definition: find(run, "steps", operation.target_step_id)?.definition };
  }
  return { goal: run.brief.goal, constraints: run.brief.constraints };
}

function outputOf(run: Run, stepId: string | null): { tool?: string; output?: Json } {
  const step = stepId === null ? undefined : find(run, "steps", stepId);
  return { tool: step?.definition.tool, output: step?.output };
}

/** `shown` is `old` as it was masked. A mask that stands for nothing is refused, so that none reaches a tool. */
export function unmask(sent: Json, old: Json | undefined, shown: Json | undefined, keys: string[]): Json {
  if (!holdsMask(sent)) return sent;
  if (old !== undefined && sameJson(sent, shown)) return old;
  if (Array.isArray(sent)) {
    const [oldItems, shownItems] = Array.isArray(old) && Array.isArray(shown) ? [old, shown] : [[], []];
    return sent.map((item, index) => {
      const at = holdsMask(item) ? placeOf(item, index, sent.length, shownItems) : -1;
      return unmask(item, oldItems[at], shownItems[at], [...keys, String(index)]);
    });
  }
  if (isJsonObject(sent) && !Object.keys(sent).some(holdsMask)) {
    const member = (value: Json | undefined, key: string): Json | undefined =>
      isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
    return Object.fromEntries(
      Object.entries(sent).map(([key, item]) => [
        key,
        unmask(item, member(old, key), member(shown, key), [...keys, key]),
      ]),
    );
  }
  const path = toPointer(keys);
  const message = `${path} holds ${MASK} in place of a secret. Leave that value as it was shown, or write it out in full`;
  throw invalid("masked_value", [{ code: "masked_value", path, message }]);
}

/** Which item of a list this was. Once items are added or removed, a position no longer tells. */
function placeOf(item: Json, index: number, length: number, shown: Json[]): number {
  const alike = shown.flatMap((each, at) => (sameJson(each, item) ? at : []));
  if (alike.length === 1) return alike[0] ?? -1;
  return length === shown.length ? index : -1;
}
