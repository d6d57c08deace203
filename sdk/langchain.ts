import { randomUUID } from "node:crypto";
import type { CallbackManagerForToolRun } from "@langchain/core/callbacks/manager";
import { ToolMessage } from "@langchain/core/messages";
import {
  DynamicStructuredTool,
  isRunnableToolLike,
  type StructuredTool,
  type ToolRunnableConfig,
} from "@langchain/core/tools";
import { interopParseAsync, isInteropZodSchema } from "@langchain/core/utils/types";
import { isGraphBubbleUp } from "@langchain/langgraph";
import { editedInput, parsedSchema, redirectedInput, sameJson, toArgs } from "./adapters/arguments";
import { Execution } from "./adapters/execution";
import { hasCheckpointer, idInGraph, messagesOf, pauseFor, withSiblings } from "./adapters/langchain-graph";
import { fromRecord, toMessage, toRecord, withNotes } from "./adapters/langchain-results";
import { BaseSupervisor } from "./adapters/supervisor";
import type { SupervisorOptions, ToolSettings } from "./adapters/types";
import { anyOf } from "./connection";
import { ToolError } from "./errors";
import { notesOn } from "./outcome";
import type { JsonObject, Tool } from "./types";

export type { SupervisorOptions, ToolSettings };

/** A tool, seen at the method that gets its parsed input. Validation, callbacks and tracing stay around that. */
type Callable = Pick<StructuredTool, "name" | "description" | "schema" | "responseFormat"> & {
  _call(input: unknown, manager?: CallbackManagerForToolRun, config?: ToolRunnableConfig): unknown;
};

interface Invocation {
  input: unknown;
  manager?: CallbackManagerForToolRun;
  config: ToolRunnableConfig;
}

/** Puts the tools of a LangChain agent or a LangGraph graph under Signalbox, with a run for each thread. */
export class Supervisor extends BaseSupervisor<ToolRunnableConfig> {
  constructor(options: SupervisorOptions<ToolRunnableConfig> = {}) {
    super({
      ...options,
      external_id: options.external_id ?? (({ configurable }) => configurable?.thread_id?.toString()),
    });
  }

  /** Supervised copies of the tools. Those that the model's provider runs are returned as they are. */
  wrap<T extends object>(tools: readonly T[], settings: Record<string, ToolSettings> = {}): T[] {
    const callables = tools.map(toCallable);
    const byName = new Map(callables.flatMap((tool) => (tool ? [[tool.name, tool]] : [])));
    this.toolbox.add([...byName.values()].map(declare), settings);
    return tools.map((original, index) => {
      const tool = callables[index];
      if (!tool) return original;
      const choices = new Map(byName).set(tool.name, tool);
      const _call: Callable["_call"] = async (input, manager, config = {}) => {
        const result = await withSiblings(config, this.#supervise(tool, choices, { input, manager, config }));
        return tool.responseFormat === "content_and_artifact" ? [result, undefined] : result;
      };
      return Object.assign(Object.create(tool) as T, { _call });
    });
  }

  async #supervise(tool: Callable, tools: Map<string, Callable>, invocation: Invocation): Promise<unknown> {
    const { input, config } = invocation;
    const modelCallId = config.toolCall?.id;
    const address = { name: tool.name, tool_call_id: modelCallId || randomUUID() };
    const messages = messagesOf(config);
    const id = idInGraph(address.tool_call_id, config);
    const call = { id, tool: tool.name, args: toArgs(input), context: config, messages };
    const execution = new Execution();
    const leave = new AbortController();

    const perform = async (chosen: Callable, args: JsonObject, signal: AbortSignal): Promise<unknown> => {
      const parse = async (value: unknown): Promise<unknown> =>
        isInteropZodSchema(chosen.schema) ? interopParseAsync(chosen.schema, value) : value;
      let approved = input;
      if (chosen !== tool) approved = await redirectedInput(args, parse);
      else if (!sameJson(args, call.args)) approved = await editedInput(input, args, parse);
      try {
        const result = await run(chosen, { ...invocation, input: approved, config: { ...config, signal } });
        if (chosen.responseFormat !== "content_and_artifact" || !Array.isArray(result)) return result;
        return toMessage(result[0], address, result[1]);
      } catch (error) {
        if (!isGraphBubbleUp(error)) throw error;
        // LangGraph runs a tool that interrupts again from its start, so the attempt must end as one that may be repeated.
        leave.abort(error);
        throw new ToolError("The tool handed control back to its graph.", { code: "graph_paused", retryable: true });
      }
    };

    const outcome = await this.call(call, {
      functions: execution.functions(tools, perform, toRecord),
      signal: anyOf(config.signal, leave.signal),
      onWait: ({ escalationId }) => {
        // Without the model's id, a resumed call would be a new one. The check of an output takes only a moment.
        const canPause = this.pauses && modelCallId && hasCheckpointer(config);
        if (canPause && (escalationId !== null || !execution.began)) throw pauseFor(id, tool.name, escalationId);
      },
    }).catch(async (error: unknown) => {
      if (isGraphBubbleUp(error as Error)) await this.flush(call);
      throw error;
    });

    const notes = notesOn(outcome);
    if (outcome.status === "succeeded") {
      const result = (execution.returned(outcome) ?? { value: fromRecord(outcome.output, address) }).value;
      if (modelCallId) return withNotes(result, notes, address);
      return ToolMessage.isInstance(result) ? result.content : result;
    }
    const failure = execution.threw(outcome);
    if (failure && notes === "" && !(failure.thrown instanceof ToolError)) throw failure.thrown;
    if (!modelCallId) throw new Error(outcome.text);
    return new ToolMessage({ ...address, status: "error", content: outcome.text });
  }
}

function toCallable(tool: object): Callable | undefined {
  if ("_call" in tool) return tool as unknown as Callable;
  if (!("invoke" in tool)) return undefined;
  if (!isRunnableToolLike(tool)) throw new TypeError("Only tools can be supervised. Make one with `tool` or `asTool`.");
  const { name, description = "", schema } = tool;
  const func = (input: unknown, _?: unknown, config?: ToolRunnableConfig): unknown => tool.invoke(input, config);
  return new DynamicStructuredTool({ name, description, schema, func } as never) as unknown as Callable;
}

function declare({ name, description, schema }: Callable): Tool {
  return { name, description, input_schema: isInteropZodSchema(schema) ? parsedSchema(schema) : (schema as object) };
}

/** A tool that is a generator has done its work only once it returns. */
async function run(tool: Callable, { input, manager, config }: Invocation): Promise<unknown> {
  const result = await tool._call(input, manager, config);
  if (Object.prototype.toString.call(result) !== "[object AsyncGenerator]") return result;
  for (;;) {
    const { done, value } = await (result as AsyncGenerator).next();
    if (done) return value;
    await manager?.handleToolEvent(value);
  }
}
