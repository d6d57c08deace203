import { isJsonObject, toPointer, type Json, type JsonObject } from "../../json";
import type { BuiltInModeId } from "../built-in-modes";
import { readEmbedded } from "./embedded";
import type { Finding } from "./finding";
import { isEcho, type Request } from "./request";
import { isAboutTheCall, isCount, isEmpty, isIdentity, PAYLOAD_FIELDS, plainName } from "./vocabulary";

export interface Field {
  key: string;
  /** The key as `plainName` gives it. */
  name: string;
  value: Json;
}

/**
 * An output is often a payload inside wrappers: an HTTP response, MCP content, JSON in a string. The rules look at
 * these layers only, and never at the inside of the payload, where errors may just be the subject.
 */
export interface Layer {
  value: Json;
  /** A JSON Pointer into the output. Inside an embedded document, the pointer of the string that holds it. */
  path: string;
  embedded: boolean;
  /** The key that it stands under; empty at the top. */
  key: string;
  /** It is the content of a record, such as an issue's body, and says nothing about the call. */
  quoted: boolean;
  /** It is a string that ends in the middle of a document. */
  cut: boolean;
  /** An object's fields, without those that only hand back an argument. */
  fields: Field[];
  /** Those of `fields` that tell something about a thing, apart from its identity and the payload. */
  facts: Field[];
  /** It has an id, a name or the like. */
  identified: boolean;
  inner: Layer[];
}

type Place = Pick<Layer, "path" | "embedded" | "key" | "quoted">;

const DEEPEST = 12;
const MOST_BLOCKS = 20;
/** An object with more keys is a table of data, not a wrapper. */
const MOST_FIELDS = 150;

export function peel(output: Json, request: Request): Layer {
  return layerAt({ path: "", embedded: false, key: "", quoted: false }, output, request, DEEPEST);
}

export function allLayers(layer: Layer): Layer[] {
  return [layer, ...layer.inner.flatMap(allLayers)];
}

/** A member of a layer as a layer of its own, not peeled further. */
export function memberOf(parent: Layer, key: string | number, value: Json, request: Request): Layer {
  return layerAt(placeIn(parent, key), value, request, 0);
}

function placeIn({ path, embedded, key: outerKey, quoted }: Layer, key: string | number): Place {
  const pointer = embedded ? path : path + toPointer([key]);
  return { path: pointer, embedded, key: typeof key === "string" ? key : outerKey, quoted };
}

function layerAt({ path, embedded, key, quoted }: Place, value: Json, request: Request, depth: number): Layer {
  const layer: Layer = {
    value,
    path,
    embedded,
    key,
    quoted,
    cut: false,
    fields: [],
    facts: [],
    identified: false,
    inner: [],
  };
  if (isJsonObject(value)) describe(layer, value, request);
  if (depth === 0) return layer;
  const enter = (place: Place, inner: Json): Layer => layerAt(place, inner, request, depth - 1);
  if (typeof value === "string") {
    const document = readEmbedded(value);
    layer.cut = document?.cut ?? false;
    if (document) layer.inner = [enter({ path, embedded: true, key, quoted }, document.value)];
  } else if (Array.isArray(value)) {
    const blocks = value.length <= MOST_BLOCKS && value.every(isContentBlock) ? value : [];
    layer.inner = blocks.map((block, index) => enter(placeIn(layer, index), block));
  } else {
    layer.inner = payloadsOf(layer, request).map((field) => {
      const ofRecord = layer.identified || (typeof field.value === "string" && !PAYLOAD_FIELDS.has(field.name));
      return enter({ ...placeIn(layer, field.key), quoted: quoted || ofRecord }, field.value);
    });
  }
  return layer;
}

function describe(layer: Layer, object: JsonObject, request: Request): void {
  const keys = Object.keys(object);
  if (keys.length > MOST_FIELDS) return;
  // The id of a JSON-RPC reply is the call's.
  const isReply = Object.hasOwn(object, "jsonrpc");
  for (const key of keys) {
    const field = { key, name: plainName(key), value: object[key] ?? null };
    const { name, value } = field;
    const identity = isIdentity(key, name) && !isEmpty(value);
    if (identity && !isReply) layer.identified = true;
    if (isEcho(request, name, value)) continue;
    layer.fields.push(field);
    const silent = isEmpty(value) || (value === 0 && isCount(name));
    if (!identity && !silent && !isAboutTheCall(name) && !PAYLOAD_FIELDS.has(name)) layer.facts.push(field);
  }
}

function payloadsOf({ fields, facts }: Layer, request: Request): Field[] {
  const payloads = fields.filter(({ key, name }) => PAYLOAD_FIELDS.has(name) || request.texts.has(key));
  // An object with one field, such as `{order: {…}}`, is only a label on that field.
  return payloads.length === 0 && facts.length === 1 && fields.length === 1 ? facts : payloads;
}

function isContentBlock(value: Json): boolean {
  return (
    isJsonObject(value) && typeof value.type === "string" && /^(?:\w{0,10}text|image|audio|resource)$/.test(value.type)
  );
}

export function fieldIn({ fields }: Layer, names: ReadonlySet<string>): Field | undefined {
  return fields.find(({ name }) => names.has(name));
}

export function fieldNamed({ fields }: Layer, name: string): Field | undefined {
  return fields.find((field) => field.name === name);
}

/** The layer's text, if it is prose and not a document or an argument handed back. */
export function proseOf({ value, inner }: Layer, request: Request): string | undefined {
  return typeof value === "string" && inner.length === 0 && !request.texts.has(value) ? value.trim() : undefined;
}

export function findingAt(layer: Layer, mode: BuiltInModeId, note: string, quote?: string): Finding {
  const quotes = quote !== undefined ? [quote] : layer.embedded ? spellings(layer) : [];
  return { mode, path: layer.path, quotes, note };
}

export function findingIn(layer: Layer, field: Field, mode: BuiltInModeId, note: string): Finding {
  return { mode, path: placeIn(layer, field.key).path, quotes: layer.embedded ? spellings(field) : [], note };
}

/** How a member may be written in the embedded document that it came from. */
function spellings({ key, value }: Pick<Field, "key" | "value">): string[] {
  const words = firstWords(value, 3);
  if (words) return [words];
  if (typeof value === "object" && !isEmpty(value)) return [key];
  const json = JSON.stringify(value);
  const python = { true: "True", false: "False", null: "None", '""': "''" }[json] ?? json;
  return [
    `"${key}": ${json}`,
    `"${key}":${json}`,
    `\\"${key}\\": ${json}`,
    `'${key}': ${python}`,
    `${key}=${python}`,
    key,
  ];
}

/** The text of a value such as an error: itself, its message, or that of its first item. */
export function firstWords(value: Json | undefined, depth: number): string {
  if (typeof value === "string") return value.slice(0, 1000).trim();
  if (depth === 0) return "";
  if (Array.isArray(value)) return firstWords(value[0], depth - 1);
  return isJsonObject(value)
    ? firstWords(value.message ?? value.Message ?? value.error ?? value.detail, depth - 1)
    : "";
}
