import { isJsonObject, type Json } from "../json";
import type { CheckedStep } from "./checked-step";
import type { Finding } from "./finding";

export function findKnownModes(step: CheckedStep, output: Json): Finding[] {
  if (isJsonObject(output) && typeof output.error === "string" && output.error !== "") {
    return [{ mode: "error_in_output", path: "/error", quotes: [], note: "`error` holds an error" }];
  }
  if (typeof output === "string" && /^error:/i.test(output)) {
    return [{ mode: "error_in_output", path: "", quotes: [], note: "The text is an error message" }];
  }
  const empty = step.tool.effect === "read" && Array.isArray(output) && output.length === 0;
  return empty ? [{ mode: "empty_result", path: "", quotes: [], note: "The list has no rows" }] : [];
}
