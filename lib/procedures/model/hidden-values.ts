import { isJsonObject, mapJson, stableJson, type Json, type JsonObject } from "../../core/json";
import { MASK } from "../../core/mask";
import { CUT, isCutMark } from "./excerpt";

/**
 * Tells whether a value holds something that the model saw only in part: a mark of masking or cutting, or a cut text
 * or list with its mark taken off.
 */
export function hiddenValueFinder(shown: JsonObject): (value: Json) => boolean {
  const stumps = new Set<string>();
  mapJson(shown, (value) => {
    const last = Array.isArray(value) ? value.at(-1) : undefined;
    if (typeof value === "string" && value.includes(` ${CUT}`)) {
      stumps.add(stableJson(value.slice(0, value.lastIndexOf(` ${CUT}`)).trim()));
    } else if (Array.isArray(value) && value.length > 1 && isCutMark(last)) {
      stumps.add(stableJson(value.slice(0, -1)));
    }
    return undefined;
  });
  const isMarked = (text: string): boolean => text.includes(MASK) || text.includes(CUT);
  const holds = (value: Json): boolean => {
    if (typeof value === "string") return isMarked(value) || stumps.has(stableJson(value.trim()));
    if (Array.isArray(value)) return stumps.has(stableJson(value)) || value.some(holds);
    return isJsonObject(value) && Object.entries(value).some(([key, item]) => isMarked(key) || holds(item));
  };
  return holds;
}
