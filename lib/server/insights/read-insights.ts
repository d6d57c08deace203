import type { z } from "zod";
import type { timeRange } from "../../contract/audit";
import type { Insights } from "../../contract/insights";
import type { Queryable } from "../database/database";
import { countEscalations, followHeldOutputs, timeDecisions } from "./escalations";
import { measureModel } from "./model-use";
import { followBacktracks, followSentences } from "./patches";
import { rangeOf } from "./range";

export async function readInsights(db: Queryable, query: z.infer<typeof timeRange>): Promise<Insights> {
  const range = rangeOf(query, Date.now());
  const [escalations, time_to_decide, sentences, backtracks, held_outputs, model] = await Promise.all([
    countEscalations(db, range),
    timeDecisions(db, range),
    followSentences(db, range),
    followBacktracks(db, range),
    followHeldOutputs(db, range),
    measureModel(db, range),
  ]);
  return {
    from: new Date(range.from).toISOString(),
    to: new Date(range.to).toISOString(),
    period_s: range.periodMs / 1000,
    escalations,
    time_to_decide,
    ...sentences,
    backtracks,
    held_outputs,
    model,
  };
}
