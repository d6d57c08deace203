import { z } from "zod";
import { maskText } from "../../core/mask";

/** The values that a reply can choose from, by the name of their list. */
export type Choices = Record<string, readonly string[]>;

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
export function strictSchemaOf(schema: z.ZodType, choices: Choices = {}): Record<string, unknown> {
  const { $schema, ...strict } = z.toJSONSchema(schema, {
    io: "output",
    override: ({ jsonSchema }) => {
      const names = [...new Set(choices[String(jsonSchema.choices)])];
      if (fitsEnum(names)) jsonSchema.enum = names;
      delete jsonSchema.choices;
      delete jsonSchema.default;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return strict;
}

/** The schema for a prompt. It names no choices, so that the prompt is the same for every run and can be cached. */
export function describeSchema(schema: z.ZodType): string {
  const brief = JSON.stringify(strictSchemaOf(schema), (key, value: unknown) =>
    key === "required" || key === "additionalProperties" ? undefined : value,
  );
  return `## The reply's JSON Schema\n\nEvery property is required, and no other is allowed.\n\n${brief}`;
}

/** Strict endpoints refuse quotes and line breaks in an enum. A name that looks like a secret is not sent. */
function fitsEnum(names: readonly string[]): boolean {
  const isShort = names.length > 0 && names.length <= MOST_CHOICES && names.join("").length <= MOST_CHARACTERS;
  return isShort && names.every((name) => PLAIN_NAME.test(name) && maskText(name) === name);
}
