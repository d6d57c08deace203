import { UNNAMED_TOOL, type ToolRequest, type ToolResult, type Turn } from "./turn";

export type PairedCall = ToolRequest & Pick<ToolResult, "output" | "error"> & { span_id?: string };

/** The calls that one turn made under one id or tool name. They are answered in their order. */
interface Waiting {
  turn: Turn;
  calls: PairedCall[];
  next: number;
}

const ANY = "any";

/** Every call of a conversation, in order, with its result. A result belongs to the latest call with its id. */
export function pairCalls(turns: readonly Turn[]): PairedCall[] {
  const calls: PairedCall[] = [];
  const latest = new Map<string, Waiting>();
  const answered = new Set<PairedCall>();

  function addressee({ id, tool }: ToolResult): PairedCall | undefined {
    const byId = id === undefined ? undefined : latest.get(`id ${id}`);
    const waiting = byId ?? latest.get(tool === undefined ? ANY : `tool ${tool}`);
    if (!waiting) return undefined;
    while (answered.has(waiting.calls[waiting.next] as PairedCall)) waiting.next += 1;
    const call = waiting.calls[waiting.next];
    if (byId) return call ?? byId.calls.at(-1);
    return id === undefined || call?.id === undefined ? call : undefined;
  }

  for (const turn of turns) {
    for (const request of turn.requests) {
      const call = { ...request };
      calls.push(call);
      for (const key of [ANY, `tool ${call.tool}`, ...(call.id === undefined ? [] : [`id ${call.id}`])]) {
        const waiting = latest.get(key);
        if (waiting?.turn === turn) waiting.calls.push(call);
        else latest.set(key, { turn, calls: [call], next: 0 });
      }
    }
    for (const result of turn.results) {
      let call = addressee(result);
      // A history that was trimmed can keep a result and lose its call. The result still needs checking.
      if (!call) calls.push((call = { id: result.id, tool: result.tool ?? UNNAMED_TOOL, args: {} }));
      answered.add(Object.assign(call, { output: result.output, error: result.error }));
    }
  }
  return calls;
}
