import { expect, it } from "vitest";
import { z } from "zod";
import { editedInput, redirectedInput } from "./arguments";

const parserOf = (schema: z.ZodType) => (value: unknown) => schema.parseAsync(value);

it("refuses an edit or a redirection that breaks a rule which JSON Schema cannot state", async () => {
  const parse = parserOf(
    z.object({ from: z.number(), to: z.number() }).refine(({ from, to }) => from < to, "Backwards"),
  );
  const misfit = { kind: "invalid", message: expect.stringContaining("Backwards") };
  await expect(editedInput({ from: 1, to: 2 }, { from: 3, to: 2 }, parse)).rejects.toMatchObject(misfit);
  await expect(redirectedInput({ from: 3, to: 2 }, parse)).rejects.toMatchObject(misfit);
});

it("takes an edit of a value that the schema would refuse as input", async () => {
  const parse = parserOf(z.object({ count: z.string().transform(Number) }));
  expect(await editedInput({ count: 3 }, { count: 5 }, parse)).toEqual({ count: 5 });
});

it("gives an edited value the type that the schema makes of it", async () => {
  const parse = parserOf(z.object({ on: z.coerce.date() }));
  expect(await editedInput({ on: new Date(0) }, { on: new Date(1).toISOString() }, parse)).toEqual({ on: new Date(1) });
});
