import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Completion } from "../../procedures/model/connect-model";
import type { Sql } from "../database/database";
import { storeMetrics } from "./store-metrics";

const SECONDS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 15, 60];

export interface Metrics {
  countRequest(labels: { method: string; route: string; status: number }, seconds: number): void;
  countModelCall(completion: Completion, seconds: number): void;
  watchModelCalls(read: () => { running: number; waiting: number }): void;
  /** In Prometheus's text format. */
  scrape(): Promise<{ contentType: string; text: string }>;
}

export function createMetrics(db: Sql): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  const requests = new Histogram({
    name: "signalbox_http_request_duration_seconds",
    help: "From a request to the end of its answer. A long poll's wait is included",
    labelNames: ["method", "route", "status"],
    buckets: SECONDS,
    registers,
  });
  const calls = new Histogram({
    name: "signalbox_model_call_duration_seconds",
    help: "Calls to the model, by ok or the code of the failure",
    labelNames: ["outcome"],
    buckets: [0.25, 1, 2.5, 5, 10, 30, 60, 300],
    registers,
  });
  const tokens = new Counter({
    name: "signalbox_model_tokens_total",
    help: "Tokens, as the endpoint counts them",
    labelNames: ["kind"],
    registers,
  });

  return {
    countRequest: (labels, seconds) => requests.observe(labels, seconds),
    countModelCall({ failure, input_tokens, output_tokens }, seconds) {
      calls.observe({ outcome: failure?.code ?? "ok" }, seconds);
      tokens.inc({ kind: "input" }, Math.max(input_tokens ?? 0, 0));
      tokens.inc({ kind: "output" }, Math.max(output_tokens ?? 0, 0));
    },
    watchModelCalls(read) {
      new Gauge({
        name: "signalbox_model_calls",
        help: "Calls to the model that are running, or waiting for their turn",
        labelNames: ["state"],
        registers,
        collect() {
          for (const [state, count] of Object.entries(read())) this.set({ state }, count);
        },
      });
    },
    async scrape() {
      const all = Registry.merge([registry, await storeMetrics(db)]);
      return { contentType: all.contentType, text: await all.metrics() };
    },
  };
}
