import { z } from "zod";
import type { JsonObject } from "../../core/json";
import { maskText } from "../../core/mask";
import { signatureOf } from "./signature";

/** The values that a reply can choose from, by the name of their list. With no list, any value will do. */
export type Choices = Record<string, readonly string[] | undefined>;

// A list may stand in a schema many times, and OpenAI takes 1,000 enum values in all.
const MOST_CHOICES = 60;
const MOST_CHARACTERS = 2000;
const PLAIN_NAME = /^[\w .:/@#-]+$/;

/** A name from one of the question's lists. Any text is read, since the validator explains a wrong name better. */
export function choiceOf(list: string): z.ZodString {
  return z.string().meta({ choices: list });
}

/**
 * What the schema gives out, as a strict JSON Schema. A field with a default is required there and optional when a
 * reply is read, so one zod schema both asks strictly and reads tolerantly.
 */
export function strictSchemaOf(schema: z.ZodType, choices: Choices = {}): JsonObject {
  const hasNoChoice = (node: z.ZodType): boolean =>
    choices[String(node.meta()?.choices)]?.length === 0 ||
    (node instanceof z.ZodObject && Object.values<z.ZodType>(node.shape).some(hasNoChoice));
  const { $schema, ...strict } = z.toJSONSchema(schema, {
    io: "output",
    override: ({ zodSchema, jsonSchema }) => {
      const names = [...new Set(choices[String(jsonSchema.choices)])];
      if (fitsEnum(names)) jsonSchema.enum = names;
      // What cannot apply to this run is not offered.
      if (zodSchema instanceof z.ZodUnion && jsonSchema.anyOf) {
        jsonSchema.anyOf = jsonSchema.anyOf.filter((_, index) => !hasNoChoice(zodSchema.options[index] as z.ZodType));
      }
      delete jsonSchema.choices;
      delete jsonSchema.default;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return strict as JsonObject;
}

/** The schema for a prompt. It names no choices, so that the prompt is the same for every run and can be cached. */
export function describeSchema(schema: z.ZodType): string {
  return `## The reply's type\n\nOne JSON object, with every field:\n${signatureOf(strictSchemaOf(schema))}`;
}

/** Strict endpoints refuse quotes and line breaks in an enum. A name that looks like a secret is not sent. */
function fitsEnum(names: readonly string[]): boolean {
  const isShort = names.length > 0 && names.length <= MOST_CHOICES && names.join("").length <= MOST_CHARACTERS;
  return isShort && names.every((name) => PLAIN_NAME.test(name) && maskText(name) === name);
}
