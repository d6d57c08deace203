import { z } from "zod";
import { decode, encode } from "../../sdk/json";
import { name } from "../core/fields";
import { isJsonObject, nestsDeeperThan, parseJson, stringifyJson, type JsonObject } from "../core/json";
import type { ModelTry } from "../core/model-try";
import { faultsFromZod, type Fault } from "../core/refusal";
import { connectModel, type ModelCall } from "../procedures/model";
import { InputError } from "./input-error";
import { readPlan, type ReadPlan } from "./read-plan";

const DEEPEST = 200;
const MODEL_TIMEOUT_MS = 60_000;

const modelSchema = z
  .strictObject({ name, baseUrl: z.url({ protocol: /^https?$/ }).optional(), apiKey: z.string().min(1).optional() })
  .refine(({ baseUrl, apiKey }) => baseUrl ?? apiKey, "Give `baseUrl`, `apiKey`, or both");

/** What every procedure's schema has. The plan is read apart, so that its faults are found whatever else is wrong. */
export const commonFields = { plan: z.unknown().optional(), model: modelSchema.nullish() };

type Common = { model?: z.infer<typeof modelSchema> | null; step_id?: string };

interface Read<Fields> extends ReadPlan {
  fields: Fields;
  /** Null with no model. Its tries gather in `tries`. */
  call: ModelCall | null;
  tries: ModelTry[];
}

/** Throws an `InputError` with all that is wrong. The result shares no object with the input. */
export function readInput<Fields extends Common>(
  input: { signal?: AbortSignal },
  schema: z.ZodType<Fields>,
): Read<Fields> {
  const raw = asJson(input);
  const parsed = schema.safeParse(raw);
  const plan = readPlan(raw.plan);
  const faults = [...("faults" in plan ? plan.faults : []), ...(parsed.error ? faultsFromZod(parsed.error) : [])];
  if ("run" in plan && typeof raw.step_id === "string" && !plan.run.steps.has(raw.step_id)) {
    faults.push(stepFault("unknown_step", raw.step_id, "is not in the plan"));
  }
  if (!parsed.success || "faults" in plan || faults.length > 0) throw new InputError(faults);

  const { model } = parsed.data;
  const tries: ModelTry[] = [];
  const call: ModelCall | null = model
    ? {
        model: connectModel({ ...model, timeoutMs: MODEL_TIMEOUT_MS }),
        signal: input.signal,
        onTry: ({ input: _, ...tried }) => void tries.push(tried),
      }
    : null;
  return { ...plan, fields: parsed.data, call, tries };
}

function asJson(input: unknown): JsonObject {
  const refuse = (code: string, message: string): InputError => new InputError([{ code, path: "", message }]);
  if (!isJsonObject(input)) throw refuse("invalid_field", "Expected an object with a `plan`");
  const { signal, ...data } = input;
  if (nestsDeeperThan(data, DEEPEST))
    throw refuse("too_deep", `It is circular, or nests deeper than ${DEEPEST} levels`);
  return parseJson(encode(data));
}

/** A fault of the step that the input's `step_id` names. */
export function stepFault(code: string, step_id: string, complaint: string): Fault {
  return { code, path: "/step_id", message: `Step "${step_id}" ${complaint}`, step_id };
}

/** A result as a caller gets it: plain data, with a `bigint` for each exact integer. */
export function toResult<Result>(document: object): Result {
  return decode<Result>(stringifyJson(document));
}
