import { randomUUID } from "node:crypto";
import {
  type Agent,
  type RunContext,
  type RunState,
  type Tool,
  tool as defineTool,
  ToolTimeoutError,
} from "@openai/agents";
import { isRecord, sameJson } from "./adapters/arguments";
import { enclosing, isInsideCall, underEnclosing } from "./adapters/enclosing";
import { Execution } from "./adapters/execution";
import {
  type AnyFunctionTool,
  CaughtError,
  declare,
  type Details,
  invoke,
  toMessages,
  withNotes,
} from "./adapters/openai-agents-tools";
import { BaseSupervisor, type FrameworkCall } from "./adapters/supervisor";
import type { Message, SupervisorOptions, ToolSettings } from "./adapters/types";
import { encode } from "./json";
import { notesOn } from "./outcome";
import type { JsonObject } from "./types";

export type { SupervisorOptions, ToolSettings };

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as in the framework's own `RunState`
type AnyAgent = Agent<any, any>;

/** The framework's own "no". With any other function, it pauses for each call whose arguments are not JSON. */
const NO_APPROVAL = defineTool({
  name: "none",
  description: "",
  parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
  execute: () => "",
}).needsApproval;

const supervised = new WeakSet<object>();
const subAgents = new WeakSet<object>();
const watched = new WeakSet<object>();
const conversations = new WeakMap<RunContext, Message[]>();

/** Puts the function tools of an OpenAI Agents SDK agent under Signalbox. */
export class Supervisor<Context = unknown> extends BaseSupervisor<RunContext<Context>> {
  /** Supervised copies of the function tools. A sub-agent from `asTool` is no step, but its calls are named under it. */
  wrap(tools: readonly Tool<Context>[], settings: Record<string, ToolSettings> = {}): Tool<Context>[] {
    const local = tools.find((tool) => isLocalBuiltIn(tool));
    if (local) {
      throw new TypeError(
        `"${local.name}" is a ${local.type} tool, which cannot be supervised. Leave it out of \`wrap\`.`,
      );
    }
    const functions = tools.filter((tool) => tool.type === "function").filter((tool) => !isSubAgent(tool));
    const byName = new Map(functions.map((tool) => [tool.name, tool]));
    this.toolbox.add(functions.map(declare), settings);
    return tools.map((tool) => {
      if (tool.type !== "function") return tool;
      // Tools in different namespaces may share a name.
      return isSubAgent(tool) ? enclose(tool) : this.#wrap(tool, new Map(byName).set(tool.name, tool));
    });
  }

  /** Lets people see the agent's conversation, which the framework does not show to tools. Returns the agent. */
  watch<Watched extends AnyAgent>(agent: Watched): Watched {
    if (watched.has(agent)) return agent;
    watched.add(agent);
    agent.on("agent_start", (context, _, input = []) => {
      if (!isInsideCall()) conversations.set(context, toMessages(input));
    });
    return agent;
  }

  /**
   * Readies a paused run to go on, and returns it. This approves nothing: each call still runs only as Signalbox says,
   * and one that is undecided waits in the process.
   */
  resume<State extends RunState<Context, AnyAgent>>(state: State): State {
    conversations.set(state._context, toMessages(state.history));
    for (const item of state.getInterruptions()) {
      const name = "name" in item.rawItem ? item.rawItem.name : undefined;
      if (item.agent.tools.some((tool) => tool.name === name && supervised.has(tool))) state.approve(item);
    }
    return state;
  }

  #wrap(tool: AnyFunctionTool, tools: Map<string, AnyFunctionTool>): AnyFunctionTool {
    const copy: AnyFunctionTool = {
      ...tool,
      // The timeout is for the tool's work, and not for a person's.
      timeoutMs: undefined,
      needsApproval: this.pauses
        ? async (context, args, id) => this.mustWait(await toCall(tool, context as RunContext<Context>, args, id))
        : NO_APPROVAL,
      invoke: (context, input, details) => this.#supervise(tool, tools, context, input, details),
    };
    supervised.add(copy);
    return copy;
  }

  async #supervise(
    tool: AnyFunctionTool,
    tools: Map<string, AnyFunctionTool>,
    context: RunContext<Context>,
    input: string,
    details: Details,
  ): Promise<unknown> {
    const call = await toCall(tool, context, JSON.parse(input), details?.toolCall?.callId);
    const execution = new Execution();
    const perform = (chosen: AnyFunctionTool, args: JsonObject, signal: AbortSignal): Promise<unknown> => {
      // The details hold the framework's own state, in properties that a spread would drop.
      const extended = Object.assign(Object.create(details ?? {}) as object, { signal });
      return invoke(chosen, context, sameJson(args, call.args) ? input : encode(args), extended);
    };
    const outcome = await this.call(call, { functions: execution.functions(tools, perform), signal: details?.signal });

    const notes = notesOn(outcome);
    if (outcome.status === "succeeded") {
      return withNotes((execution.returned(outcome) ?? { value: outcome.output }).value, notes);
    }
    // A tool that is set up to end the agent's run when it fails still does.
    const failure = execution.threw(outcome);
    if (!failure || failure.thrown instanceof CaughtError) return outcome.text;
    if (!(failure.thrown instanceof ToolTimeoutError) || tool.timeoutBehavior === "raise_exception")
      throw failure.thrown;
    return withNotes(
      (await tool.timeoutErrorFunction?.(context, failure.thrown, details)) ?? failure.thrown.message,
      notes,
    );
  }
}

async function toCall<Context>(
  tool: AnyFunctionTool,
  context: RunContext<Context>,
  args: unknown,
  id: string = randomUUID(),
): Promise<FrameworkCall<RunContext<Context>>> {
  return {
    id,
    tool: tool.name,
    args: args as object,
    requires_approval: isRecord(args) && (await tool.needsApproval(context, args, id)),
    context,
    messages: conversations.get(context) ?? [],
  };
}

/** In place: the framework finds a paused sub-agent again by the identity of its tool. */
function enclose(tool: AnyFunctionTool): AnyFunctionTool {
  if (subAgents.has(tool)) return tool;
  subAgents.add(tool);
  const { invoke: own } = tool;
  tool.invoke = (context, input, details) => {
    const callId = underEnclosing(details?.toolCall?.callId ?? randomUUID());
    return enclosing.run({ ...enclosing.getStore(), callId }, own, context, input, details);
  };
  return tool;
}

function isSubAgent(tool: AnyFunctionTool): boolean {
  return "on" in tool;
}

/** These act on this machine by ways that have no arguments to show or edit. Passing them on would hide that. */
function isLocalBuiltIn({ type }: Pick<Tool, "type">): boolean {
  return type !== "function" && type !== "hosted_tool";
}
