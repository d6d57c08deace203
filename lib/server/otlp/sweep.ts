import type { Actor } from "../../core/actor";
import { buildRun } from "../../core/trace/build-run";
import { unseenCalls } from "../../core/trace/otlp-batch";
import { conversationOfSpans } from "../../core/trace/otlp-trace";
import type { TraceCall } from "../../core/trace/trace-run";
import { currentPolicy } from "../access/policy";
import { readStream } from "../audit/read-events";
import type { Tx } from "../database/database";
import { storeTrace } from "../imports/store-trace";
import type { Services } from "../services";
import { dueTraces, type PendingTrace, postpone, takeSpans } from "./pending-spans";

/** Makes a checked run of each trace that has gone quiet, in the transaction that removes its spans. */
export async function sweepTraces(services: Services): Promise<void> {
  const { database, log } = services;
  for (const trace of await dueTraces(database)) {
    try {
      await database.transaction((tx) => closeTrace(tx, services, trace));
    } catch (error) {
      log.error({ err: error }, `The trace ${trace.trace_id} could not be stored, and will be tried again`);
      await postpone(database, trace);
    }
  }
}

/** A finished run takes no more calls, so those that come late, or pass the limit on steps, make a further run. */
async function closeTrace(tx: Tx, services: Services, pending: PendingTrace): Promise<void> {
  const spans = await takeSpans(tx, pending);
  if (spans.length === 0) return;
  const trace = buildRun(conversationOfSpans(spans), 1, 1);
  const earlier = await earlierRuns(tx, pending);
  const calls = unseenCalls(trace.calls, earlier.calls);
  if (calls.length === 0 && (earlier.count > 0 || !spans.some(({ turns }) => turns.length > 0))) return;

  const { id, name } = await tx.prisma.agent.findUniqueOrThrow({ where: { id: pending.agent_id } });
  const actor: Actor = { type: "agent", id, name, role: "agent" };
  const policy = await currentPolicy(tx);
  let number = earlier.count;
  do {
    const part = { ...trace, calls: calls.splice(0, services.settings.limits.steps) };
    await storeTrace(tx, { ...services, actor }, policy, part, externalId(pending, ++number));
  } while (calls.length > 0);
}

async function earlierRuns(tx: Tx, pending: PendingTrace): Promise<{ count: number; calls: TraceCall[] }> {
  let calls: TraceCall[] = [];
  for (let count = 0; ; count++) {
    const where = { agentId: pending.agent_id, externalId: externalId(pending, count + 1) };
    const run = await tx.prisma.run.findFirst({ where, select: { id: true } });
    if (!run) return { count, calls };
    for await (const { type, content } of readStream(tx, run.id)) {
      if (type === "run.imported" && content)
        calls = calls.concat((content as unknown as { calls: TraceCall[] }).calls);
    }
  }
}

function externalId({ trace_id }: PendingTrace, number: number): string {
  return `otlp-${trace_id}-${number}`;
}
