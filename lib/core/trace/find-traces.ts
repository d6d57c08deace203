import { isJsonObject, type Json, type JsonObject } from "../json";
import type { Conversation } from "./build-run";
import { readSpan, type Span } from "./otlp-span";
import { readTurn } from "./read-turn";
import { turnOf, type Turn } from "./turn";
import { firstName, objectOf, objectsOf, unpacked } from "./values";

export type TracePart = WholeConversation | LoneMessage | { kind: "span"; span: Span };
type WholeConversation = { kind: "conversation" } & Conversation;
/** A message by itself. It is part of a conversation with its neighbours, or with those of the same `name`. */
type LoneMessage = { kind: "message" } & Conversation;

const SESSION_KEYS = ["session", "conversation", "thread", "trace", "run"].flatMap((of) => [`${of}_id`, `${of}Id`]);
const NAME_KEYS = ["name", "id", "task_id", "custom_id", ...SESSION_KEYS];
const TOOL_KEYS = ["tools", "functions"];
const REPLY_KEY = /^(response|outputs?|choices|completion|generations|result|reply)$/i;
// Tables and data sets often keep these as JSON inside a string.
const PACKED_KEY = /^(messages|inputs?|outputs?|request|response|body)$/i;

/** All that a JSON value holds of traces, in order, however it is wrapped. */
export function findTraces(value: Json | undefined): TracePart[] {
  if (Array.isArray(value)) return joinMessages(value.flatMap(findTraces));
  if (!isJsonObject(value)) return [];
  const turn = readTurn(value);
  if (turn) return [{ kind: "message", name: firstName(value, SESSION_KEYS), turns: [turn], tools: [] }];
  const span = readSpan(value);
  return span ? [{ kind: "span", span }] : findInWrapper(value);
}

/** The messages of one list are one conversation, unless they name different sessions. */
export function joinMessages(parts: readonly TracePart[]): TracePart[] {
  const joined: TracePart[] = [];
  const named = new Map<string | undefined, WholeConversation>();
  let current: WholeConversation | undefined;
  for (const part of parts) {
    if (part.kind !== "message") {
      joined.push(part);
      continue;
    }
    const { name } = part;
    if (name !== undefined && current?.name !== undefined) current = named.get(name);
    if (!current) joined.push((current = { kind: "conversation", turns: [], tools: [] }));
    if (name !== undefined) named.set((current.name = name), current);
    for (const turn of part.turns) current.turns.push(turn);
    for (const tool of part.tools) current.tools.push(tool);
  }
  return joined;
}

function findInWrapper(wrapper: JsonObject): TracePart[] {
  const members = Object.entries(wrapper)
    .filter(([key]) => !TOOL_KEYS.includes(key))
    .map(([key, member]) => ({ isReply: REPLY_KEY.test(key), parts: findInMember(key, member) }));
  const replies = members.flatMap(({ isReply, parts }) => (isReply ? parts : []));
  const others = withoutStrays(members.flatMap(({ isReply, parts }) => (isReply ? [] : parts)));
  const exchange =
    replies.length === 1 && others.length <= 1 && joinExchange(others[0] ?? promptOf(wrapper), replies[0]);
  const parts = exchange ? [exchange] : withoutStrays(members.flatMap((member) => member.parts));
  if (parts.length === 0 && Array.isArray(wrapper.messages) && wrapper.messages.length === 0) {
    parts.push({ kind: "conversation", turns: [], tools: [] });
  }

  const tools = [wrapper, objectOf(wrapper.request)].flatMap((holder) =>
    TOOL_KEYS.flatMap((key) => objectsOf(unpacked(holder[key]))),
  );
  return parts.map((part) => {
    if (part.kind === "span") return part;
    const isAlone = part.kind === "conversation" && parts.length === 1;
    const name = isAlone
      ? (firstName(wrapper, NAME_KEYS) ?? part.name)
      : (part.name ?? (part.kind === "message" ? firstName(wrapper, SESSION_KEYS) : undefined));
    return { ...part, name, tools: [...part.tools, ...tools] };
  });
}

function findInMember(key: string, member: Json): TracePart[] {
  // Further choices are alternatives to the first, not what followed it.
  if (key === "choices" && Array.isArray(member)) return findTraces(member[0]);
  return findTraces(PACKED_KEY.test(key) ? unpacked(member) : member);
}

/** Beside a whole conversation, a single message is a copy or a note, such as `last_message`. */
function withoutStrays(parts: TracePart[]): TracePart[] {
  const wholes = parts.filter(({ kind }) => kind !== "message");
  return wholes.length > 0 ? wholes : parts;
}

/** The Responses API takes a bare string as its input. */
function promptOf(wrapper: JsonObject): TracePart | undefined {
  const text = wrapper.input ?? objectOf(wrapper.request).input;
  return typeof text === "string" ? { kind: "conversation", turns: [turnOf("user", { text })], tools: [] } : undefined;
}

/** A request with its response. The response is what followed, or, as a graph returns it, the whole conversation. */
function joinExchange(request: TracePart | undefined, reply: TracePart | undefined): TracePart | undefined {
  if (!request || !reply || request.kind === "span" || reply.kind === "span") return undefined;
  const turns = repeats(reply.turns, request.turns) ? reply.turns : [...request.turns, ...reply.turns];
  const kind = request.kind === "message" ? reply.kind : request.kind;
  return { kind, name: request.name ?? reply.name, turns, tools: [...request.tools, ...reply.tools] };
}

function repeats(reply: readonly Turn[], request: readonly Turn[]): boolean {
  const opening = request.find(({ role }) => role === "user");
  const isLongEnough = reply.length >= request.filter(({ role }) => role !== "system").length;
  return isLongEnough && reply.some(({ role, text }) => role === "user" && text === opening?.text);
}
