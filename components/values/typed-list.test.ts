import { expect, test } from "vitest";
import { parseJson, stringifyJson, type Json, type JsonObject } from "@/lib/core/json";
import { initialRows, newRow, readRows, type Row } from "./typed-list";
import { slotsOf, type Slot } from "./typed-value";

function listOf(schema: JsonObject, initial?: Json, rest: JsonObject = {}) {
  return slotsOf({ properties: { list: schema }, ...rest }, initial === undefined ? {} : { list: initial })[0]!;
}

const added = (list: Slot, rows: Row[], ...typed: Row["typed"]) => [...rows, { ...newRow(list, rows), typed }];

test("removing and editing rows leaves every other value exact", () => {
  const list = listOf(
    {},
    parseJson('[{"id":1},{"id":3544790567247868102,"__proto__":"a\\r","n":1},null,{"$from":"x"}]'),
  );
  const [, second, ...others] = initialRows(list);
  expect(stringifyJson(readRows(list, [{ ...second!, typed: [["n", "2"]] }, ...others]))).toBe(
    '{"value":[{"id":3544790567247868102,"__proto__":"a\\r","n":2},null,{"$from":"x"}]}',
  );
});

test("a new row keeps the limits of the items' schema, and the list its own", () => {
  const $defs = {
    Line: { type: "object", properties: { n: { $ref: "#/$defs/N" } }, required: ["n"] },
    N: { type: "integer", minimum: 3 },
  };
  const list = listOf({ type: "array", items: { $ref: "#/$defs/Line" }, minItems: 1, maxItems: 1 }, [], { $defs });
  const one = added(list, [], ["n", "4"]);
  expect(readRows(list, one)).toEqual({ value: [{ n: 4 }] });
  expect(readRows(list, added(list, [], ["n", "2"]))).toEqual({ error: "Item 1 needs mending." });
  expect(readRows(list, added(list, one, ["n", "5"]))).toEqual({ error: "List at most 1 item." });
  expect(readRows(list, [])).toEqual({ error: "List at least 1 item." });
});

test("with no schema, a new row is like the first, and takes nothing from a row that was removed", () => {
  const [codes, lines] = [listOf({}, ["001"]), listOf({}, [{ sku: "1", n: 1 }])];
  expect(readRows(codes, added(codes, [], ["", "007"]))).toEqual({ value: ["007"] });
  expect(readRows(codes, added(codes, []))).toEqual({ error: "Item 1 needs mending." });
  expect(readRows(lines, added(lines, [], ["sku", "2"], ["n", "2"]))).toEqual({ value: [{ sku: "2", n: 2 }] });
});

test("a list with no rows is left out only if it is optional and was not there", () => {
  const schema = { type: "array" };
  expect(readRows(listOf(schema), undefined)).toEqual({ value: undefined });
  expect(readRows(listOf(schema, undefined, { required: ["list"] }), undefined)).toEqual({ value: [] });
  expect(readRows(listOf(schema, [1]), [])).toEqual({ value: [] });
});

test("a reference, a tuple and a long list get no rows", () => {
  const lists = [
    listOf({ type: "array" }, { $from: "x" }),
    listOf({ prefixItems: [{}] }, [1]),
    listOf({}, Array(31).fill(1)),
  ];
  expect(lists.filter(({ rows }) => rows)).toEqual([]);
});
