import type { Json, JsonObject } from "../json";
import { readAttributes } from "./otlp-attributes";
import { toolsOfSpan, turnsOfSpan } from "./otlp-messages";
import { readTurn } from "./read-turn";
import { errorText, UNNAMED_TOOL, type Turn } from "./turn";
import { asText, firstName, nameOf, objectOf, objectsOf, unpacked } from "./values";

/** What a run needs of a span. */
export interface Span {
  trace: string;
  id: string;
  parent?: string;
  /** In milliseconds, with a fraction. */
  start: number;
  call?: SpanCall;
  turns: Turn[];
  tools: Json[];
  /** What an agent or a chain was asked, as plain text. */
  input?: string;
}

export interface SpanCall {
  id?: string;
  tool: string;
  description?: string;
  args?: Json;
  output?: Json;
  error?: string;
}

const ARGS_KEYS = ["gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "input.value"];
const OUTPUT_KEYS = ["gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value"];
// Google's ADK adds a span under this name that repeats the results of parallel calls.
const MERGED_TOOLS = "(merged tools)";

/** An OTLP span, or undefined if the value is none. The batches around it, old or new, are wrappers like any other. */
export function readSpan(span: JsonObject): Span | undefined {
  const trace = idOf(span.traceId ?? span.trace_id);
  const id = idOf(span.spanId ?? span.span_id);
  const start = span.startTimeUnixNano ?? span.start_time_unix_nano;
  if (trace === undefined || id === undefined || (start === undefined && !("attributes" in span))) return undefined;
  const attributes = readAttributes(span.attributes);
  const call = callOf(span, attributes);
  const input = call ? undefined : unpacked(attributes["input.value"]);
  return {
    trace,
    id,
    parent: idOf(span.parentSpanId ?? span.parent_span_id),
    start: Number(asText(start)) / 1e6 || 0,
    call,
    turns: turnsOfSpan(attributes),
    tools: toolsOfSpan(attributes),
    input: typeof input === "string" ? input : undefined,
  };
}

/** Hex may come in either case. Base64, which some exporters write instead, must keep its own. */
function idOf(value: Json | undefined): string | undefined {
  const id = nameOf(value);
  return id !== undefined && /^[\da-f]+$/i.test(id) ? id.toLowerCase() : id;
}

function callOf(span: JsonObject, attributes: JsonObject): SpanCall | undefined {
  const operation = attributes["gen_ai.operation.name"] ?? ("gen_ai.tool.name" in attributes ? "execute_tool" : null);
  if (operation !== "execute_tool" && asText(attributes["openinference.span.kind"]).toUpperCase() !== "TOOL") {
    return undefined;
  }
  const tool =
    firstName(attributes, ["gen_ai.tool.name", "tool.name"]) ?? nameOf(asText(span.name).replace(/^execute_tool /, ""));
  if (tool === MERGED_TOOLS) return undefined;

  const recorded = (keys: string[]): Json | undefined => attributes[keys.find((key) => key in attributes) ?? ""];
  const output = recorded(OUTPUT_KEYS);
  // LangChain's instrumentation records the whole ToolMessage as the output.
  const message = asText(output).includes("tool_call_id") ? readTurn(unpacked(output))?.results[0] : undefined;
  return {
    id: firstName(attributes, ["gen_ai.tool.call.id", "tool.id", "tool_call.id"]) ?? message?.id,
    tool: tool ?? UNNAMED_TOOL,
    description: asText(recorded(["gen_ai.tool.description", "tool.description"])) || undefined,
    args: recorded(ARGS_KEYS),
    output: message ? message.output : output,
    error: errorOf(span, attributes) ?? message?.error,
  };
}

function errorOf(span: JsonObject, attributes: JsonObject): string | undefined {
  const { code, message } = objectOf(span.status);
  if (!/^(2|(STATUS_CODE_)?ERROR)$/i.test(asText(code)) && !attributes["error.type"]) return undefined;
  const exception = readAttributes(objectsOf(span.events).findLast(({ name }) => name === "exception")?.attributes);
  return errorText(message || exception["exception.message"] || attributes["error.type"]);
}
