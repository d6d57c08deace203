import { expect, test } from "vitest";
import { parseJson, stringifyJson, type JsonObject } from "@/lib/core/json";
import { initialText, readSlot, slotsOf, type Slot } from "./typed-value";

const slot = (schema: JsonObject, rest: Partial<Slot> = {}): Slot => ({
  name: "x",
  schema,
  required: true,
  initial: undefined,
  ...rest,
});

test("a number keeps its schema's limits, and is read as a number", () => {
  const seats = slot({ type: "integer", minimum: 3, maximum: 9 });
  expect(readSlot(seats, "2")).toEqual({ error: "Enter 3 or more." });
  expect(readSlot(seats, "10")).toEqual({ error: "Enter 9 or less." });
  expect(readSlot(seats, "3.5")).toEqual({ error: "Enter a whole number." });
  expect(readSlot(seats, '"4"')).toEqual({ error: "Enter a number." });
  expect(readSlot(seats, "4")).toEqual({ value: 4 });
  expect(readSlot(seats, '{"$from": "order"}')).toEqual({ value: { $from: "order" } });
});

test("digits in a text box stay text", () => {
  expect(readSlot(slot({ type: "string" }), "007")).toEqual({ value: "007" });
  expect(readSlot(slot({}, { initial: "1" }), "2")).toEqual({ value: "2" });
});

test("plain words typed over a reference are text, and another reference is a reference", () => {
  const currency = slot({ type: "string" }, { initial: { $from: "order" } });
  expect(readSlot(currency, "USD")).toEqual({ value: "USD" });
  expect(readSlot(currency, '{"$from": "quote"}')).toEqual({ value: { $from: "quote" } });
});

test("a big integer is shown and read exactly", () => {
  const id = slot({ type: "integer" }, { initial: parseJson("3544790567247868102") });
  expect(initialText(id)).toBe("3544790567247868102");
  expect(stringifyJson(readSlot(id, "3544790567247868103"))).toBe('{"value":3544790567247868103}');
});

test("a box that was not touched keeps what a browser would have normalised", () => {
  expect(readSlot(slot({ type: "string" }, { initial: "a\r\n\u0000" }), undefined)).toEqual({ value: "a\r\n\u0000" });
});

test("an empty box is refused if required, and left out if not", () => {
  expect(readSlot(slot({}), "")).toEqual({ error: "This is required." });
  expect(readSlot(slot({}, { required: false, initial: 1 }), "")).toEqual({ value: undefined });
});

test("slots cover the value and the schema, whatever the names", () => {
  const slots = slotsOf({ properties: { constructor: {} } }, parseJson<JsonObject>('{"__proto__": 1}'));
  expect(slots.map(({ name, initial }) => [name, initial])).toEqual([
    ["__proto__", 1],
    ["constructor", undefined],
  ]);
});

test("optional fields, references and lists are read as Pydantic and zod write them", () => {
  const [note, seats, speed, tags, loop] = slotsOf(
    {
      required: ["seats"],
      properties: {
        note: { anyOf: [{ type: "string" }, { type: "null" }] },
        seats: { type: ["integer", "null"], exclusiveMinimum: 0 },
        speed: { anyOf: [{ $ref: "#/$defs/Speed" }, { type: "null" }] },
        tags: { type: "array" },
        loop: { $ref: "#/properties/loop" },
      },
      $defs: { Speed: { type: "string", enum: ["slow", "fast"] } },
    },
    {},
  );
  expect(readSlot(note!, "Leave it")).toEqual({ value: "Leave it" });
  expect(["0", "2", "null", ""].map((typed) => readSlot(seats!, typed))).toEqual([
    { error: "Enter more than 0." },
    { value: 2 },
    { value: null },
    { value: null },
  ]);
  expect(speed!.schema.enum).toEqual(["slow", "fast"]);
  expect(readSlot(tags!, "5")).toEqual({ error: "Enter a JSON list, in brackets." });
  expect(loop!.schema).toEqual({});
});
