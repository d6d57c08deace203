import type { Json, JsonObject } from "../json";
import type { Tool } from "../plan/tool";

export type TraceFormat = "openai-chat" | "openai-responses" | "anthropic" | "langchain" | "otlp";

export interface TraceCall {
  /** Unique in its run: the trace's own id where that is free. */
  id: string;
  /** The trace's own id, which may be used again; `id` where it has none. */
  call_id: string;
  tool: string;
  args: JsonObject;
  /** Undefined when none was recorded, which is not the same as an empty one. */
  output: Json | undefined;
  /** Set when the trace itself marks the call as failed. */
  error?: string;
  /** The span that recorded it, if one did. */
  span_id?: string;
}

export interface TraceRun {
  name: string;
  format: TraceFormat;
  /** Where the run's first record starts, from 1. */
  line: number;
  goal: string;
  /** The tools that the trace describes. A call may name another. */
  tools: Tool[];
  /** The conversation without tool results, as OpenAI chat messages. */
  messages: Json[];
  calls: TraceCall[];
}
