import { stringifyJson, type Json } from "../json";
import { toolInputSchema, type Tool } from "../plan/tool";
import { pairCalls, type PairedCall } from "./pair-calls";
import type { TraceCall, TraceFormat, TraceRun } from "./trace-run";
import type { Turn } from "./turn";

/** What a file says about one run. */
export interface Conversation {
  name?: string;
  format?: TraceFormat;
  turns: Turn[];
  /** Tool definitions, as the trace has them. */
  tools: Json[];
  /** Given where the calls are known from elsewhere than the turns. */
  calls?: PairedCall[];
}

/** `position` counts the file's runs from 1, and names a run that has no name. */
export function buildRun(conversation: Conversation, line: number, position: number): TraceRun {
  const { name = `run ${position}`, turns } = conversation;
  const firstRequest = turns.find(({ role, text }) => role === "user" && text.trim() !== "");
  return {
    name,
    format: conversation.format ?? turns.find(({ format }) => format)?.format ?? "openai-chat",
    line,
    goal: firstRequest?.text ?? `Imported trace: ${name}`,
    tools: readTools(conversation.tools),
    messages: turns.filter(({ text, requests }) => text !== "" || requests.length > 0).map(chatMessageOf),
    calls: withUniqueIds(conversation.calls ?? pairCalls(turns)),
  };
}

/** Passes over what is no definition of a named tool, such as `{"type": "web_search"}`. */
function readTools(definitions: readonly Json[]): Tool[] {
  const tools = new Map<string, Tool>();
  for (const definition of definitions) {
    const { data: tool } = toolInputSchema.safeParse(definition);
    if (tool && !tools.has(tool.name)) tools.set(tool.name, tool);
  }
  return [...tools.values()];
}

function chatMessageOf({ role, text, requests }: Turn): Json {
  if (requests.length === 0) return { role, content: text };
  const calls = requests.map(({ id = null, tool, args }) => ({
    id,
    type: "function",
    function: { name: tool, arguments: stringifyJson(args) },
  }));
  return { role, content: text, tool_calls: calls };
}

function withUniqueIds(calls: readonly PairedCall[]): TraceCall[] {
  const taken = new Set<string>();
  const uses = new Map<string, number>();
  return calls.map(({ id: own, tool, args, output, error, span_id }, index) => {
    const callId = own ?? `call_${index + 1}`;
    let id = callId;
    let use = uses.get(callId) ?? 1;
    while (taken.has(id)) id = `${callId}#${++use}`;
    uses.set(callId, use);
    taken.add(id);
    return {
      id,
      call_id: callId,
      tool,
      args,
      output,
      ...(error !== undefined && { error }),
      ...(span_id && { span_id }),
    };
  });
}
