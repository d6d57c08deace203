import type { Readable } from "node:stream";
import { isJsonObject, type Json, type JsonObject, parseJson } from "../../lib/core/json";
import { objectOf } from "../../lib/core/trace/values";

/** JSON-RPC's error codes. */
export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;

/** What a request is answered with. */
export type Reply = { result: JsonObject } | { error: JsonObject };

/** A message as it was written, which is what is passed on, and as it reads: undefined if it is not JSON. */
export interface Line {
  text: string;
  value: Json | undefined;
}

export function lineOf(text: string): Line {
  try {
    return { text, value: parseJson(text) };
  } catch {
    return { text, value: undefined };
  }
}

/** Not `readline`, which also ends a line at characters that JSON allows within one. */
export async function* linesOf(stream: Readable): AsyncGenerator<Line> {
  let begun = "";
  for await (const chunk of stream.setEncoding("utf8") as AsyncIterable<string>) {
    const [first, ...others] = chunk.split("\n");
    const texts = [begun + first, ...others];
    begun = texts.pop() ?? "";
    yield* texts.filter((text) => text.trim() !== "").map(lineOf);
  }
  if (begun.trim() !== "") yield lineOf(begun);
}

export function isRequest(value: Json | undefined): value is JsonObject & { id: Json; method: string } {
  return isJsonObject(value) && typeof value.method === "string" && value.id !== undefined;
}

export function isResponse(value: Json | undefined): value is JsonObject & { id: Json } {
  return isJsonObject(value) && value.method === undefined && value.id !== undefined;
}

/** From the revision of 2026-07-28, which has no handshake, every request names its revision. */
export function revisionOf(params: Json | undefined): string | undefined {
  const revision = objectOf(objectOf(params)._meta)["io.modelcontextprotocol/protocolVersion"];
  return typeof revision === "string" ? revision : undefined;
}
