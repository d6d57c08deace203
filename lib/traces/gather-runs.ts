import type { Conversation } from "../core/trace/build-run";
import type { TracePart } from "../core/trace/find-traces";
import { conversationOfSpans } from "../core/trace/otlp-trace";
import type { Located } from "./find-in-records";
import type { Damage } from "./read-records";
import { Spool, type Ticket } from "./spool";

export type Gathered = { kind: "conversation"; line: number } & Conversation;

/**
 * Whole runs, in the order in which they start. The spans of a trace, or the messages of a named session, can stand
 * anywhere in a file, so from the first of them on, all waits in a spool for the end.
 */
export async function* gatherRuns(items: AsyncIterable<Located | Damage>): AsyncGenerator<Gathered | Damage> {
  const spool = new Spool<TracePart>();
  const waiting = new Map<string | symbol, { line: number; tickets: Ticket[] }>();
  try {
    for await (const item of joinUnnamedMessages(items)) {
      if (item.kind === "damaged" || (item.kind === "conversation" && waiting.size === 0)) {
        yield item;
        continue;
      }
      const key = keyOf(item);
      const run = waiting.get(key) ?? { line: item.line, tickets: [] };
      waiting.set(key, run);
      run.tickets.push(await spool.put(item));
    }
    for (const { line, tickets } of waiting.values()) {
      yield { ...join(tickets.map((ticket) => spool.get(ticket))), kind: "conversation", line };
    }
  } finally {
    await spool.close();
  }
}

function keyOf(item: Located): string | symbol {
  if (item.kind === "conversation") return Symbol();
  return item.kind === "span" ? `trace ${item.span.trace}` : `session ${item.name}`;
}

function join(parts: readonly TracePart[]): Conversation {
  const spans = parts.flatMap((part) => (part.kind === "span" ? [part.span] : []));
  if (spans.length > 0) return conversationOfSpans(spans);
  const others = parts.filter((part) => part.kind !== "span");
  return {
    name: others[0]?.name,
    turns: others.flatMap(({ turns }) => turns),
    tools: others.flatMap(({ tools }) => tools),
  };
}

/** A message that names no session belongs with its neighbours, until the opening system prompt comes again. */
async function* joinUnnamedMessages(items: AsyncIterable<Located | Damage>): AsyncGenerator<Located | Damage> {
  let open: Gathered | undefined;
  let session: string | undefined;
  for await (const item of items) {
    if (item.kind === "damaged") {
      yield item;
      continue;
    }
    session = item.kind === "message" ? (item.name ?? session) : undefined;
    if (open && session !== undefined) yield { ...open, kind: "message", name: session };
    else if (open && (item.kind !== "message" || startsAgain(open, item))) yield open;
    else if (open && item.kind === "message") {
      for (const turn of item.turns) open.turns.push(turn);
      for (const tool of item.tools) open.tools.push(tool);
      continue;
    }
    open = undefined;
    if (item.kind !== "message") yield item;
    else if (session !== undefined) yield { ...item, name: session };
    else open = { ...item, kind: "conversation" };
  }
  if (open) yield open;
}

function startsAgain({ turns: [opening] }: Conversation, { turns: [next] }: Conversation): boolean {
  return opening?.role === "system" && next?.role === "system" && opening.text === next.text;
}
