import { isJsonObject, stableJson } from "../json";
import type { Conversation } from "./build-run";
import type { Span, SpanCall } from "./otlp-span";
import { pairCalls, type PairedCall } from "./pair-calls";
import { turnOf } from "./turn";
import { argsOf, unpacked } from "./values";

type ExecutedCall = SpanCall & { start: number; span_id: string };

interface TimedCall {
  start: number;
  call: PairedCall;
}

/** The run that the spans of one trace describe. They may come in any order, and more than once. */
export function conversationOfSpans(received: readonly Span[]): Conversation {
  const byId = new Map(received.map((span) => [span.id, span]));
  const spans = [...byId.values()].sort((left, right) => left.start - right.start);
  const longest = spans.reduce((most, span) => (span.turns.length >= most.turns.length ? span : most));
  const input = spans.find((span) => span.input)?.input;
  const described = spans.flatMap(({ call }) =>
    call?.description ? [{ name: call.tool, description: call.description }] : [],
  );
  return {
    name: longest.trace,
    format: "otlp",
    turns: longest.turns.length === 0 && input ? [turnOf("user", { text: input })] : longest.turns,
    tools: [...spans.flatMap(({ tools }) => tools), ...described],
    calls: mergeCalls(executedCalls(spans), mentionedCalls(spans, longest)),
  };
}

/** Two instrumentations of one call give a span inside a span of the same tool. Each may know what the other lacks. */
function executedCalls(spans: readonly Span[]): ExecutedCall[] {
  const calls = new Map<string, ExecutedCall>();
  for (const { id, call, start } of spans) if (call) calls.set(id, { ...call, start, span_id: id });
  for (const { id, parent = "" } of spans.toReversed()) {
    const inner = calls.get(id);
    const outer = calls.get(parent);
    if (!inner || inner === outer || outer?.tool !== inner.tool) continue;
    if (outer.id !== undefined && inner.id !== undefined && outer.id !== inner.id) continue;
    outer.id ??= inner.id;
    outer.args ??= inner.args;
    outer.error ??= inner.error;
    if (outer.output === undefined) outer.output = inner.output;
    calls.delete(id);
  }
  return [...calls.values()];
}

/** The calls in the messages that models were sent. Each span repeats those before it. */
function mentionedCalls(spans: readonly Span[], longest: Span): TimedCall[] {
  const mentioned = new Map<string, TimedCall>();
  const firstSeen = new Map<string, number>();
  for (const span of spans) {
    const uses = new Map<string, number>();
    for (const call of pairCalls(span.turns)) {
      const identity = stableJson([call.id, call.tool, call.args]);
      uses.set(identity, (uses.get(identity) ?? 0) + 1);
      const key = `${uses.get(identity)}${identity}`;
      const start = firstSeen.get(key) ?? span.start;
      firstSeen.set(key, start);
      const isKept = call.output !== undefined || (span === longest && !mentioned.has(key));
      if (isKept) mentioned.set(key, { start, call });
    }
  }
  return [...mentioned.values()];
}

/** For each tool span, the same call in the messages: by its id, else by its arguments, else by its turn. */
function twinsOf(executed: readonly ExecutedCall[], mentioned: readonly TimedCall[]): Map<ExecutedCall, TimedCall> {
  const twins = new Map<ExecutedCall, TimedCall>();
  function match(calls: readonly ExecutedCall[], keyOf: (call: SpanCall) => string | undefined): void {
    const taken = new Set(twins.values());
    const candidates = new Map<string | undefined, TimedCall[]>();
    for (const timed of mentioned.filter((one) => !taken.has(one)).reverse()) {
      const key = keyOf(timed.call);
      const alike = candidates.get(key) ?? [];
      alike.push(timed);
      candidates.set(key, alike);
    }
    for (const call of calls.filter((one) => !twins.has(one))) {
      const twin = candidates.get(keyOf(call))?.pop();
      if (twin) twins.set(call, twin);
    }
  }
  const withId = executed.filter(({ id }) => id !== undefined);
  const withArgs = executed.filter(({ args }) => args !== undefined);
  const withoutId = executed.filter(({ id }) => id === undefined);
  match(withId, ({ id }) => id);
  match(withArgs, ({ tool, args }) => stableJson([tool, argsOf(args)]));
  match(withoutId, ({ tool }) => tool);
  return twins;
}

/** Arguments and results are opt-in on a tool's span, and not every tool has one. The messages fill the gaps. */
function mergeCalls(executed: readonly ExecutedCall[], mentioned: readonly TimedCall[]): PairedCall[] {
  const twins = twinsOf(executed, mentioned);
  const completed = executed.map((own): TimedCall => {
    const twin = twins.get(own)?.call;
    const args = unpacked(own.args);
    const call = {
      id: own.id ?? twin?.id,
      tool: own.tool,
      args: isJsonObject(args) ? args : (twin?.args ?? argsOf(args)),
      output: own.output === undefined ? twin?.output : own.output,
      error: own.error ?? twin?.error,
      span_id: own.span_id,
    };
    return { start: own.start, call };
  });
  const matched = new Set(twins.values());
  const withoutSpan = mentioned.filter(
    (timed) => !matched.has(timed) && (timed.call.output !== undefined || executed.length === 0),
  );
  return [...completed, ...withoutSpan].sort((left, right) => left.start - right.start).map(({ call }) => call);
}
