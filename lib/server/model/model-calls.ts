import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { connectModel, type Model } from "../../procedures/model";
import type { Metrics } from "../metrics/metrics";
import type { ModelSettings } from "../settings";

/** The model, as this process may use it: only so many calls at once. A call's timeout starts with its turn. */
export interface ModelCalls {
  /** Calls with a higher priority get their turn first. */
  model(priority: number): Model;
}

export function limitModelCalls(settings: ModelSettings, concurrency: number, metrics: Metrics | null): ModelCalls {
  const model = connectModel(settings);
  const queue = new PQueue({ concurrency });
  metrics?.watchModelCalls(() => ({ running: queue.pending, waiting: queue.size }));

  const complete: Model["complete"] = async (request) => {
    const started = performance.now();
    const completion = await model.complete(request);
    metrics?.countModelCall(completion, (performance.now() - started) / 1000);
    return completion;
  };
  return {
    model: (priority) => ({
      ...model,
      complete(request) {
        const { signal } = request;
        // All jobs share one signal.
        if (signal) setMaxListeners(0, signal);
        return queue.add(() => complete(request), { priority, signal });
      },
    }),
  };
}
