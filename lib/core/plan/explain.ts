import { name } from "../fields";
import { isJsonObject, type Json } from "../json";
import type { Fault } from "../refusal";
import { stepInputSchema, type StepDefinition } from "./step";
import { toolInputSchema, type Tool } from "./tool";
import { planFaults } from "./validate";

/**
 * The faults in the well-formed parts of a plan that has failed its schema, so that one answer names them all.
 * A malformed step or tool stands in by its name alone, and is not blamed again.
 */
export function faultsInReadableParts(raw: Json, maxSteps: number): Fault[] {
  if (!isJsonObject(raw) || !Array.isArray(raw.steps) || raw.steps.length > maxSteps) return [];
  const unreadable = new Set<string>();
  const nameIn = (item: Json, key: string, path: string): string => {
    unreadable.add(path);
    return name.safeParse(isJsonObject(item) && item[key]).data ?? path;
  };
  const steps = raw.steps.map(
    (step, index): StepDefinition =>
      stepInputSchema.safeParse(step).data ?? { id: nameIn(step, "id", `/steps/${index}`), args: {}, depends_on: [] },
  );
  const tools = (Array.isArray(raw.tools) ? raw.tools : []).map(
    (tool, index): Tool =>
      toolInputSchema.safeParse(tool).data ?? {
        name: nameIn(tool, "name", `/tools/${index}`),
        effect: "write",
        idempotent: false,
      },
  );
  return planFaults({ steps, tools, open: raw.open === true }).filter(
    ({ code, path }) =>
      !unreadable.has(path.split("/", 3).join("/")) && (code !== "unknown_tool" || Array.isArray(raw.tools)),
  );
}
