import { BaseMessage, ToolMessage } from "@langchain/core/messages";
import type { ToolRunnableConfig } from "@langchain/core/tools";
import { GraphInterrupt, isGraphInterrupt } from "@langchain/langgraph";
import { digest } from "../run";
import { isRecord } from "./arguments";
import type { Message } from "./types";

// What a tool's config tells about the graph that runs it.

const ROLES: Record<string, string> = { human: "user", ai: "assistant" };

/** The calls in flight of each node that is running. */
const callsOfNode = new Map<string, Set<Promise<unknown>>>();

export function hasCheckpointer({ configurable }: ToolRunnableConfig): boolean {
  return Boolean(configurable?.__pregel_checkpointer);
}

/** `node:task|node:task`, from the outermost graph to the tool's node. It is the same after a resume. */
function namespaceOf({ configurable }: ToolRunnableConfig): string {
  return String(configurable?.checkpoint_ns ?? "");
}

/** A call's id, under the name of the subgraph that makes it. Two subgraphs may share a name, but not a task. */
export function idInGraph(callId: string, config: ToolRunnableConfig): string {
  const outer = namespaceOf(config).split("|").slice(0, -1);
  if (outer.length === 0) return callId;
  return `${outer.map((part) => part.split(":")[0]).join("/")}-${digest(outer).slice(0, 6)}/${callId}`;
}

export function messagesOf({ state }: ToolRunnableConfig & { state?: unknown }): Message[] {
  const messages = isRecord(state) ? state.messages : state;
  if (!Array.isArray(messages)) return [];
  return messages.filter(BaseMessage.isInstance).map((message) => ({
    role: ROLES[message.type] ?? message.type,
    get text() {
      return message.text;
    },
    callId: ToolMessage.isInstance(message) ? message.tool_call_id : undefined,
  }));
}

/**
 * Not `interrupt()`, which gives the calls of one node one id, and takes resume values in turn, those meant for a
 * tool's own interrupts included. Here Signalbox holds the decision, and no value is needed.
 */
export function pauseFor(callId: string, tool: string, escalationId: string | null): GraphInterrupt {
  const value = { signalbox: { call_id: callId, tool, escalation_id: escalationId } };
  return new GraphInterrupt([{ id: digest(value).slice(0, 32), value }]);
}

/** A node ends with its first interrupt. This holds that back until the calls beside it have ended or paused too. */
export async function withSiblings<T>(config: ToolRunnableConfig, call: Promise<T>): Promise<T> {
  const node = `${config.configurable?.thread_id} ${namespaceOf(config)}`;
  const calls = callsOfNode.get(node) ?? new Set();
  callsOfNode.set(node, calls.add(call));
  try {
    return await call;
  } catch (error) {
    if (!isGraphInterrupt(error)) throw error;
    const reasons = (await Promise.allSettled(calls)).map((end) => end.status === "rejected" && end.reason);
    throw new GraphInterrupt(reasons.filter(isGraphInterrupt).flatMap(({ interrupts }) => interrupts));
  } finally {
    calls.delete(call);
    if (calls.size === 0) callsOfNode.delete(node);
  }
}
