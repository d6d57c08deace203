import type { JsonObject } from "../json";
import { errorText, isMarkedFailed, requestOf, resultOf, turnOf, type Turn } from "./turn";
import { asText } from "./values";

const format = "openai-responses";

const CALL =
  /^(function|custom_tool|mcp|computer|local_shell|shell|apply_patch|web_search|file_search|code_interpreter|image_generation)_call(_output)?$/;

/** An item of the Responses API that is not a message: a call, its output, or the model's reasoning. */
export function readResponsesItem(item: JsonObject): Turn | undefined {
  if (item.type === "reasoning" || item.type === "item_reference") return turnOf("assistant", { format });
  const [, kind, isOutput] = CALL.exec(asText(item.type)) ?? [];
  if (kind === undefined) return undefined;

  const id = item.call_id ?? item.id;
  // A tool that runs on OpenAI's side has its outcome in the call's own item.
  const output = item.output ?? item.outputs ?? item.results ?? item.result ?? (isOutput ? item.output : undefined);
  const result = resultOf(id, item.name, output, isMarkedFailed(item));
  if (item.error) result.error = errorText(item.error);
  if (isOutput) return turnOf("tool", { format, results: [result] });

  const args = item.arguments ?? item.input ?? item.action ?? item.operation ?? item.queries ?? item.code;
  const isAnswered = output !== undefined || result.error !== undefined;
  return turnOf("assistant", {
    format,
    requests: [requestOf(id, item.name ?? kind, args)],
    results: isAnswered ? [result] : [],
  });
}
