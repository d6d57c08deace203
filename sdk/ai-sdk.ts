import { PassThrough } from "node:stream";
import { asSchema, type ModelMessage, type Tool, type ToolSet } from "ai";
import { approvalResponses, isResumed, type Options, toMessages } from "./adapters/ai-sdk-messages";
import { showingNotes, withNotes } from "./adapters/ai-sdk-results";
import { editedInput, isRecord, parsedSchema, redirectedInput, sameJson, toArgs } from "./adapters/arguments";
import { isInsideCall } from "./adapters/enclosing";
import { Execution } from "./adapters/execution";
import { BaseSupervisor, type FrameworkCall } from "./adapters/supervisor";
import type { SupervisorOptions, ToolSettings } from "./adapters/types";
import { notesOn } from "./outcome";
import type { Tool as Declaration, JsonObject } from "./types";

export type { SupervisorOptions, ToolSettings };

type Preview = (output: unknown) => void;

const supervised = new WeakSet<object>();

/** Puts the tools of `generateText`, `streamText` or a `ToolLoopAgent` under Signalbox. */
export class Supervisor extends BaseSupervisor<Options> {
  /** Supervised copies of the tools. Those with no `execute` run elsewhere, and are returned as they are. */
  wrap<Tools extends ToolSet>(tools: Tools, settings: { [Name in keyof Tools]?: ToolSettings } = {}): Tools {
    const local = new Map(Object.entries<Tool>(tools).filter(([, tool]) => tool.execute));
    this.toolbox.add(
      [...local].map(([name, tool]) => declare(name, tool)),
      settings,
    );
    return { ...tools, ...Object.fromEntries([...local].map(([name, tool]) => [name, this.#wrap(name, tool, local)])) };
  }

  /**
   * The messages with which a paused agent goes on. They approve nothing: each call still runs only as Signalbox says,
   * and one that is undecided waits in the process.
   */
  resume(messages: readonly ModelMessage[], tools: ToolSet): ModelMessage[] {
    return [...messages, ...approvalResponses(messages, (name) => supervised.has(tools[name] ?? {}))];
  }

  #wrap(name: string, tool: Tool, tools: Map<string, Tool>): Tool {
    const supervise = (input: unknown, options: Options, preview?: Preview): Promise<unknown> =>
      this.#supervise(name, tool, tools, input, options, preview);
    // The AI SDK asks again when it resumes, and version 6 denies a call that then needs no approval. It cannot pause
    // a sub-agent.
    const needsApproval = async (input: unknown, options: Options): Promise<boolean> =>
      !isInsideCall() && (isResumed(options) || this.mustWait(await toCall(name, tool, input, options)));
    const streams = Object.prototype.toString.call(tool.execute) === "[object AsyncGeneratorFunction]";
    const copy = {
      ...tool,
      needsApproval: this.pauses ? needsApproval : undefined,
      execute: (input: unknown, options: Options) =>
        streams ? withPreviews((preview) => supervise(input, options, preview)) : supervise(input, options),
      toModelOutput: tool.toModelOutput && showingNotes(tool.toModelOutput.bind(tool)),
    } as Tool;
    supervised.add(copy);
    return copy;
  }

  async #supervise(
    name: string,
    tool: Tool,
    tools: Map<string, Tool>,
    input: unknown,
    options: Options,
    preview?: Preview,
  ): Promise<unknown> {
    const call = await toCall(name, tool, input, options);
    const execution = new Execution();
    const perform = async (chosen: Tool, args: JsonObject, abortSignal: AbortSignal): Promise<unknown> => {
      let approved = input;
      if (chosen !== tool) approved = await redirectedInput(args, (value) => parse(chosen, value));
      else if (!sameJson(args, call.args)) approved = await editedInput(input, args, (value) => parse(tool, value));
      return lastOf(chosen.execute?.(approved, { ...options, abortSignal }), preview);
    };
    const outcome = await this.call(call, {
      functions: execution.functions(tools, perform),
      signal: options.abortSignal,
    });

    const notes = notesOn(outcome);
    if (outcome.status === "succeeded") {
      const { value } = execution.returned(outcome) ?? { value: outcome.output };
      return withNotes(value, notes, (outcome.edited?.tool ?? name) === name);
    }
    // The AI SDK hands the message of a thrown error to the model as the call's result.
    const failure = execution.threw(outcome);
    throw failure && notes === "" ? failure.thrown : new Error(outcome.text, { cause: failure?.thrown });
  }
}

async function toCall(name: string, tool: Tool, input: unknown, options: Options): Promise<FrameworkCall<Options>> {
  const { needsApproval } = tool;
  return {
    id: options.toolCallId,
    tool: name,
    args: toArgs(input),
    requires_approval: typeof needsApproval === "function" ? await needsApproval(input, options) : needsApproval,
    context: options,
    messages: toMessages(options.messages),
  };
}

function declare(name: string, { description, inputSchema }: Tool): Declaration {
  // A schema from `jsonSchema()` with no `validate` changes nothing, so it also describes the parsed input.
  const plain = "jsonSchema" in inputSchema && !inputSchema.validate ? inputSchema.jsonSchema : undefined;
  return {
    name,
    description: typeof description === "string" ? description : undefined,
    input_schema: isRecord(plain) && plain.type === "object" ? plain : parsedSchema(inputSchema),
  };
}

async function parse({ inputSchema }: Tool, value: unknown): Promise<unknown> {
  const result = (await asSchema(inputSchema).validate?.(value)) ?? { success: true, value };
  if (!result.success) throw result.error;
  return result.value;
}

/** A tool that streams has its last value as its output. */
async function lastOf(result: unknown, preview?: Preview): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>) preview?.(last);
  return last;
}

async function* withPreviews(call: (preview: Preview) => Promise<unknown>): AsyncGenerator<unknown> {
  const previews = new PassThrough({ objectMode: true });
  const output = call((value) => previews.write({ value }));
  void Promise.allSettled([output]).then(() => previews.end());
  for await (const { value } of previews) yield value;
  yield await output;
}
