import { expect, test } from "vitest";
import { parseJson, type JsonObject } from "../../lib/core/json";
import { ownArguments, sharedArguments } from "./alike";

test("what calls share and what is each one's own add up to its arguments", () => {
  const calls = [
    '{"to": "a", "id": 3544790567247868102, "__proto__": 1, "opts": {"x": 1, "y": 2}, "memo": null}',
    '{"to": "a", "id": 3544790567247868103, "__proto__": 1, "opts": {"y": 2, "x": 1}, "constructor": 1}',
  ].map((text) => parseJson<JsonObject>(text));
  const shared = sharedArguments(calls);
  expect(Object.keys(shared)).toEqual(["to", "__proto__", "opts"]);
  expect(calls.map((args) => Object.keys(ownArguments(args, shared)))).toEqual([
    ["id", "memo"],
    ["id", "constructor"],
  ]);
});
