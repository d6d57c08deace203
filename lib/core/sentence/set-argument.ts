import { distance } from "fastest-levenshtein";
import { isJsonObject, stringifyJson, type Json, type JsonObject } from "../json";
import { maskJson, isSecretName } from "../mask";
import { isReference } from "../plan/references";
import { resolveArgs } from "../run/resolve-args";
import { clip } from "../text";
import { choose, nearestFirst } from "./choose";
import { Names } from "./names";
import { Phrase, quoted } from "./phrase";
import { readValue } from "./read-value";
import { Shape } from "./schema-shape";
import { cite, Unclear } from "./unclear";
import type { Workbench } from "./workbench";

const DEEPEST = 20;

/** Sets one argument of a step, and says what it did. With `mayAdd`, a tool that lists no arguments can gain one. */
export function setArgument(bench: Workbench, id: string, path: Phrase, given: Phrase, mayAdd: boolean): string {
  const step = bench.step(id);
  const { open } = bench.run.head;
  const segments = segmentsOf(path, step.args);
  const keys: string[] = [];
  let value: Json = null;

  const set = (old: Json | undefined, shape: Shape): Json => {
    const segment = segments[keys.length];
    const place = cite(keys.join(".") || "args");
    const isRead = !open && old !== undefined && isReference(old);
    if (segment === undefined)
      return (value = readValue(keys.join("."), given, shape, isRead ? resolved(bench, old) : old));
    if (isRead)
      throw new Unclear(`${place} in ${cite(id)} is read from another step, so only the whole of it can be set.`);
    if (Array.isArray(old)) {
      const index = /^\d+$/.test(segment) ? Number(segment) : old.length;
      if (index >= old.length) {
        throw new Unclear(
          `${place} in ${cite(id)} is a list of ${old.length}, counted from 0, and has no ${cite(segment)}.`,
        );
      }
      keys.push(String(index));
      return old.with(index, set(old[index], shape.at(index)));
    }
    const object = old ?? {};
    if (!isJsonObject(object)) throw new Unclear(`${place} in ${cite(id)} is one value, and has no ${cite(segment)}.`);
    const key = pickKey(bench, id, segment, object, shape, mayAdd);
    keys.push(key);
    return { ...object, [key]: set(Object.hasOwn(object, key) ? object[key] : undefined, shape.at(key)) };
  };

  bench.change(id, { args: set(step.args, new Shape(bench.toolOf(step).input_schema)) as JsonObject });
  return `${keys.join(".")} to ${clip(stringifyJson(maskJson(value, keys.some(isSecretName))), 120)}`;
}

/** `amount`, `the order id`, `items[0].quantity`, `items.0.quantity` or `/items/0/quantity`. */
function segmentsOf(path: Phrase, args: JsonObject): string[] {
  const text = path.trimmed(/^(?:the|its) /i).content;
  if (Object.hasOwn(args, text)) return [text];
  const segments = text.startsWith("/")
    ? text
        .split("/")
        .slice(1)
        .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"))
    : text.split(/[.[\]]/).filter(Boolean);
  if (segments.length === 0 || segments.length > DEEPEST)
    throw new Unclear(`${cite(text)} is not the name of an argument.`);
  return segments;
}

function pickKey(
  bench: Workbench,
  id: string,
  said: string,
  object: JsonObject,
  shape: Shape,
  mayAdd: boolean,
): string {
  const known = [...new Set([...Object.keys(object), ...shape.keys])];
  const phrase = Phrase.of(quoted(said));
  const [first, second] = new Names(known, (key) => [key]).exactly(phrase);
  if (first !== undefined && second === undefined) return first;
  // A slip of the finger, or a field that lies deeper, must not quietly become a new argument.
  const isNear = (key: string): boolean =>
    key.toLowerCase().includes(said.toLowerCase()) || distance(key.slice(0, 64), said) <= Math.min(2, said.length / 3);
  const mayBeNew = mayAdd && !shape.listsKeys && /^[\p{L}\p{N}_-]{1,64}$/u.test(said);
  if (mayBeNew && !known.some(isNear) && !stringifyJson(object).includes(`"${said}":`)) return said;
  const problem = `${cite(id)} has no argument ${cite(said)}.`;
  const label = (key: string): string => (key === said ? `a new one, ${cite(key)}` : cite(key));
  const near = nearestFirst(phrase, known);
  return choose(bench, { problem, noun: "argument", label, options: mayBeNew ? near.toSpliced(3, 0, said) : near });
}

function resolved({ run }: Workbench, reference: JsonObject): Json | undefined {
  const { args, problems } = resolveArgs({ reference }, (id) => run.steps.get(id));
  return problems.length > 0 ? undefined : args.reference;
}
