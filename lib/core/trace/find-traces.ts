import { isJsonObject, type Json, type JsonObject } from "../json";
import type { Conversation } from "./build-run";
import { readSpan, type Span } from "./otlp-span";
import { readTurn } from "./read-turn";
import { turnOf, type Turn } from "./turn";
import { firstName, objectOf, objectsOf, unpacked } from "./values";

export type Finding = FoundConversation | FoundMessage | { kind: "span"; span: Span };
export type FoundConversation = { kind: "conversation" } & Conversation;
/** A message by itself. It is part of a conversation with its neighbours, or with those of the same `name`. */
export type FoundMessage = { kind: "message" } & Conversation;

const SESSION_KEYS = ["session", "conversation", "thread", "trace", "run"].flatMap((of) => [`${of}_id`, `${of}Id`]);
const NAME_KEYS = ["name", "id", "task_id", "custom_id", ...SESSION_KEYS];
const TOOL_KEYS = ["tools", "functions"];
const REPLY_KEY = /^(response|outputs?|choices|completion|generations|result|reply)$/i;
// Tables and data sets often keep these as JSON inside a string.
const PACKED_KEY = /^(messages|inputs?|outputs?|request|response|body)$/i;

/** All that a JSON value holds of traces, in order, however it is wrapped. */
export function findTraces(value: Json | undefined): Finding[] {
  if (Array.isArray(value)) return joinMessages(value.flatMap(findTraces));
  if (!isJsonObject(value)) return [];
  const turn = readTurn(value);
  if (turn) return [{ kind: "message", name: firstName(value, SESSION_KEYS), turns: [turn], tools: [] }];
  const span = readSpan(value);
  return span ? [{ kind: "span", span }] : findInWrapper(value);
}

/** The messages of one list are one conversation, unless they name different sessions. */
export function joinMessages(findings: readonly Finding[]): Finding[] {
  const joined: Finding[] = [];
  const named = new Map<string | undefined, FoundConversation>();
  let current: FoundConversation | undefined;
  for (const finding of findings) {
    if (finding.kind !== "message") {
      joined.push(finding);
      continue;
    }
    const { name } = finding;
    if (name !== undefined && current?.name !== undefined) current = named.get(name);
    if (!current) joined.push((current = { kind: "conversation", turns: [], tools: [] }));
    if (name !== undefined) named.set((current.name = name), current);
    for (const turn of finding.turns) current.turns.push(turn);
    for (const tool of finding.tools) current.tools.push(tool);
  }
  return joined;
}

function findInWrapper(wrapper: JsonObject): Finding[] {
  const members = Object.entries(wrapper)
    .filter(([key]) => !TOOL_KEYS.includes(key))
    .map(([key, member]) => ({ isReply: REPLY_KEY.test(key), findings: findInMember(key, member) }));
  const replies = members.flatMap(({ isReply, findings }) => (isReply ? findings : []));
  const others = withoutStrays(members.flatMap(({ isReply, findings }) => (isReply ? [] : findings)));
  const exchange =
    replies.length === 1 && others.length <= 1 && joinExchange(others[0] ?? promptOf(wrapper), replies[0]);
  const findings = exchange ? [exchange] : withoutStrays(members.flatMap((member) => member.findings));
  if (findings.length === 0 && Array.isArray(wrapper.messages) && wrapper.messages.length === 0) {
    findings.push({ kind: "conversation", turns: [], tools: [] });
  }

  const tools = [wrapper, objectOf(wrapper.request)].flatMap((holder) =>
    TOOL_KEYS.flatMap((key) => objectsOf(unpacked(holder[key]))),
  );
  return findings.map((finding) => {
    if (finding.kind === "span") return finding;
    const isAlone = finding.kind === "conversation" && findings.length === 1;
    const name = isAlone
      ? (firstName(wrapper, NAME_KEYS) ?? finding.name)
      : (finding.name ?? (finding.kind === "message" ? firstName(wrapper, SESSION_KEYS) : undefined));
    return { ...finding, name, tools: [...finding.tools, ...tools] };
  });
}

function findInMember(key: string, member: Json): Finding[] {
  // Further choices are alternatives to the first, not what followed it.
  if (key === "choices" && Array.isArray(member)) return findTraces(member[0]);
  return findTraces(PACKED_KEY.test(key) ? unpacked(member) : member);
}

/** Beside a whole conversation, a single message is a copy or a note, such as `last_message`. */
function withoutStrays(findings: Finding[]): Finding[] {
  const wholes = findings.filter(({ kind }) => kind !== "message");
  return wholes.length > 0 ? wholes : findings;
}

/** The Responses API takes a bare string as its input. */
function promptOf(wrapper: JsonObject): Finding | undefined {
  const text = wrapper.input ?? objectOf(wrapper.request).input;
  return typeof text === "string" ? { kind: "conversation", turns: [turnOf("user", { text })], tools: [] } : undefined;
}

/** A request with its response. The response is what followed, or, as a graph returns it, the whole conversation. */
function joinExchange(request: Finding | undefined, reply: Finding | undefined): Finding | undefined {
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
