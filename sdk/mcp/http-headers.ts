import type { Json, JsonObject } from "../../lib/core/json";
import { asText, objectOf } from "../../lib/core/trace/values";
import { isRequest, revisionOf } from "./messages";

/** From the revision of 2026-07-28, a request repeats parts of its body in headers, which the server compares. */
export function mirroredHeaders(message: Json | undefined, inputSchema?: JsonObject): [string, string][] {
  if (!isRequest(message)) return [];
  const revision = revisionOf(message.params);
  if (revision === undefined) return [];
  const params = objectOf(message.params);
  const subject = params.name ?? params.uri ?? params.taskId;
  return [
    ["mcp-protocol-version", revision],
    ["mcp-method", message.method],
    ...(typeof subject === "string" ? [["mcp-name", headerValue(subject)] satisfies [string, string]] : []),
    ...argumentHeaders(inputSchema, params.arguments),
  ];
}

function argumentHeaders(schema: Json | undefined, value: Json | undefined): [string, string][] {
  if (value === undefined || value === null) return [];
  const { "x-mcp-header": name, properties } = objectOf(schema);
  if (typeof name === "string") return [[`mcp-param-${name}`, headerValue(asText(value))]];
  return Object.entries(objectOf(value)).flatMap(([key, item]) => argumentHeaders(objectOf(properties)[key], item));
}

function headerValue(text: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
