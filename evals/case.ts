import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { checkCaseSchema, patchCaseSchema } from "../lib/contract/eval-cases";
import { jsonObject, jsonValue, name, words } from "../lib/core/fields";
import { sha256 } from "../lib/core/hash";
import { parseJson } from "../lib/core/json";
import { operationsInputSchema } from "../lib/core/patch/operation";

const names = z.array(name);

/** A plan, or the name of one with what has happened to it. Whatever a named step needs has succeeded. */
const situation = {
  plan: z.union([name, jsonObject]),
  done: names.optional(),
  outputs: z.record(name, jsonValue).optional(),
  /** The errors of each step's attempts. */
  failed: z.record(name, z.array(jsonObject).min(1)).optional(),
  /** Fields that are added to the plan, and to its steps. */
  run: jsonObject.optional(),
  steps: z.record(name, jsonObject).optional(),
};

/** A change to the plan, in short. */
const editSchema = z.strictObject({
  insert: z.array(jsonObject).optional(),
  /** Fields of a step. Those in `args` are merged, unless the tool changes; a null one is removed. */
  change: z.record(name, jsonObject).optional(),
  drop: names.optional(),
  redo: names.optional(),
  operations: operationsInputSchema.optional(),
  /** Words that the new goal, a new constraint or the guidance must hold. */
  goal: z.array(words).optional(),
  constraint: z.array(words).optional(),
  guidance: z.array(words).optional(),
});
export type Edit = z.infer<typeof editSchema>;

const patchSchema = patchCaseSchema.extend({
  ...situation,
  expect: z.union([
    z.literal("question"),
    z.strictObject({ rejected: operationsInputSchema }),
    editSchema.transform((edit) => [edit]),
    z.array(editSchema).min(1),
  ]),
});

const common = { id: name, kind: name, ...situation, step_id: name };

const reportSchema = z.strictObject({
  procedure: z.literal("report"),
  ...common,
  /** The report names one word of `cause`, and its advice one of `advice` and none of `never`. */
  expect: z.strictObject({
    cause: z.array(words).min(1),
    advice: z.array(words).min(1),
    never: z.array(words).default(() => []),
  }),
});

const backtrackSchema = z.strictObject({
  procedure: z.literal("backtrack"),
  ...common,
  /** With neither branches nor a call, it is for a person. With a call and no target, it is no dead end. */
  expect: z.strictObject({
    target: name.nullable(),
    branches: names.optional(),
    call: z.strictObject({ tool: name, args: jsonObject }).optional(),
  }),
});

const caseSchema = z.discriminatedUnion("procedure", [
  patchSchema,
  reportSchema,
  backtrackSchema,
  checkCaseSchema.extend(situation),
]);
export type Case = z.infer<typeof caseSchema>;
export type CaseOf<Procedure extends Case["procedure"]> = Extract<Case, { procedure: Procedure }>;

export type Half = "tuning" | "held-out";

/** By a hash, so that nobody picks a case's half, and no case changes halves when others are added. */
export function halfOf({ id }: Pick<Case, "id">): Half {
  return sha256(id) < "8" ? "tuning" : "held-out";
}

export const OWN_CASES = join(import.meta.dirname, "cases");

/** The cases in JSON Lines files; with none named, this repository's own. */
export async function readCases(files: readonly string[]): Promise<Case[]> {
  const own = (await readdir(OWN_CASES)).filter((file) => file.endsWith(".jsonl")).map((file) => join(OWN_CASES, file));
  const cases: Case[] = [];
  for (const file of files.length > 0 ? files : own) {
    for (const [index, line] of (await readFile(file, "utf8")).split("\n").entries()) {
      try {
        if (line.trim() !== "") cases.push(caseSchema.parse(parseJson(line)));
      } catch (error) {
        const problem = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
        throw new Error(`${file}, line ${index + 1}: ${problem}`, { cause: error });
      }
    }
  }
  return cases;
}
