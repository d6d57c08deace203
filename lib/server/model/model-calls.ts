import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import type { Model } from "../../procedures/model";
import type { Metrics } from "../metrics/metrics";

/** Makes a model's calls wait for their turn, the higher priority first. A call's timeout starts with its turn. */
export type InTurn = (model: Model, priority?: number) => Model;

export function limitModelCalls(concurrency: number, metrics: Metrics | null): InTurn {
  const queue = new PQueue({ concurrency });
  metrics?.watchModelCalls(() => ({ running: queue.pending, waiting: queue.size }));

  return (model, priority = 0) => ({
    ...model,
    complete(request) {
      const { signal } = request;
      // All jobs share one signal.
      if (signal) setMaxListeners(0, signal);
      return queue.add(
        async () => {
          const started = performance.now();
          const completion = await model.complete(request);
          metrics?.countModelCall(completion, (performance.now() - started) / 1000);
          return completion;
        },
        { priority, signal },
      );
    },
  });
}
