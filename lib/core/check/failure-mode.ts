import { RE2JS } from "re2js";
import { z } from "zod";
import { jsonObject, jsonValue, name, words } from "../fields";
import { schemaProblem } from "../plan/json-schema";
import type { Fault } from "../refusal";
import { listOf } from "../text";
import { BUILT_IN_MODES, RESERVED_MODES } from "./built-in-modes";
import { recommendedActionSchema } from "./report";

const matchSchema = z
  .strictObject({
    path: z
      .string()
      .max(500)
      .regex(/^(\/|$)/, 'Must be a JSON Pointer, such as "/status"')
      .optional()
      .meta({ description: "A JSON Pointer into the output; the whole output if absent" }),
    equals: jsonValue.optional(),
    contains: z.string().min(1).max(1000).optional().meta({ description: "Text, in any case" }),
    pattern: z.string().min(1).max(1000).optional().meta({ description: "An RE2 regular expression" }),
    schema: jsonObject.optional().meta({ description: "A JSON Schema that a faulty value fits" }),
  })
  .meta({ description: "Every test that is given must hold" });

export const failureModeSchema = z.strictObject({
  id: name,
  description: words.max(1000),
  tools: z.array(name).min(1).optional().meta({ description: "Every tool if absent" }),
  match: matchSchema,
  status: z.enum(["failure", "degraded", "unknown"]).default("failure"),
  recommended_action: recommendedActionSchema.default("escalate"),
});
export type FailureMode = z.infer<typeof failureModeSchema>;

export const checkSettingsSchema = z.strictObject({
  added: z
    .array(failureModeSchema)
    .max(200)
    .default(() => []),
  disabled: z
    .array(z.strictObject({ mode: name, tool: name.optional().meta({ description: "Every tool if absent" }) }))
    .max(2000)
    .default(() => []),
});
export type CheckSettings = z.infer<typeof checkSettingsSchema>;

export const DEFAULT_CHECK_SETTINGS: CheckSettings = { added: [], disabled: [] };

export function isEnabled(settings: CheckSettings, mode: string, tool: string): boolean {
  return !settings.disabled.some((off) => off.mode === mode && (off.tool === undefined || off.tool === tool));
}

/** What is wrong with settings that already fit `checkSettingsSchema`. Paths point into the settings. */
export function checkSettingsFaults({ added, disabled }: CheckSettings): Fault[] {
  const known = new Set<string>(BUILT_IN_MODES.map(({ id }) => id));
  const faults: Fault[] = [];
  for (const [index, mode] of added.entries()) {
    const path = `/added/${index}`;
    if (known.has(mode.id) || RESERVED_MODES.includes(mode.id)) {
      faults.push({ code: "duplicate_mode", path, message: `The id "${mode.id}" is taken by another failure mode.` });
    }
    known.add(mode.id);
    for (const problem of problemsOf(mode)) {
      faults.push({ code: "invalid_mode", path, message: `The failure mode "${mode.id}" ${problem}.` });
    }
  }
  for (const [index, { mode }] of disabled.entries()) {
    const path = `/disabled/${index}`;
    if (mode === "expect_mismatch") {
      const message = "A step's `expect` cannot be turned off. Change the step instead.";
      faults.push({ code: "invalid_mode", path, message });
    } else if (!known.has(mode)) {
      const message = `There is no failure mode "${mode}" to turn off. There are ${listOf([...known], 30)}.`;
      faults.push({ code: "unknown_mode", path, message });
    }
  }
  return faults;
}

function problemsOf({ match, status, recommended_action }: FailureMode): string[] {
  const problems: string[] = [];
  if ([match.equals, match.contains, match.pattern, match.schema].every((test) => test === undefined)) {
    problems.push("tests nothing: give its match `equals`, `contains`, `pattern` or `schema`");
  }
  if (status === "failure" && recommended_action === "continue") {
    problems.push("advises `continue` after a failure: make its status `degraded`, or advise something else");
  }
  const badSchema = match.schema && schemaProblem(match.schema);
  if (badSchema) problems.push(`has an invalid schema: ${badSchema}`);
  try {
    if (match.pattern !== undefined) RE2JS.compile(match.pattern);
  } catch (error) {
    problems.push(`has a pattern that is not RE2: ${(error as Error).message}`);
  }
  return problems;
}
