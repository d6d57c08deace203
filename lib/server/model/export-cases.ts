import { stringifyJson } from "../../core/json";
import { Refusal } from "../../core/refusal";
import { blankRun } from "../../core/run/evolve";
import { recordSystemEvent } from "../audit/system-events";
import { streamResponse } from "../http/responses";
import type { Context } from "../http/route";
import { readRunSecrets } from "../privacy/run-secrets";
import { replayOnto } from "../replay/recorded-events";
import { casesOf } from "./cases-of-run";

export const CASES_TYPE = "application/x-ndjson";

/** Every run with a decided patch or finding, up to the last such event. */
const DECIDED_RUNS = `
  SELECT stream, max(seq) AS seq FROM audit_event AS event
  WHERE (type IN ('patch.approved', 'patch.rejected') OR type = 'escalation.resolved' AND data->>'reason' = 'PARTIAL_FAILURE')
    AND NOT EXISTS (SELECT FROM audit_event WHERE stream = event.stream AND type = 'run.erased')
  GROUP BY stream ORDER BY stream`;

/** People's decisions as cases for `npm run eval`, one on each line. */
export function exportCases(context: Context): Response {
  return streamResponse(caseLines(context), {
    "content-type": `${CASES_TYPE}; charset=utf-8`,
    "content-disposition": 'attachment; filename="signalbox-cases.jsonl"',
  });
}

async function* caseLines(context: Context): AsyncGenerator<string> {
  const { database, actor, log } = context;
  const exported = { format: "jsonl", content: true };
  const event = { actor, type: "audit.exported", data: exported, content: { filters: { eval_cases: true } } };
  await database.transaction((tx) => recordSystemEvent(tx, event));
  for (const { stream, seq } of await database.query<{ stream: string; seq: number }>(DECIDED_RUNS)) {
    const secrets = await readRunSecrets(database, stream);
    const run = blankRun(stream);
    try {
      for await (const { expect, ...asked } of casesOf(run, replayOnto(context, run, seq))) {
        // In a document, `mask` takes a field named `expect` for a step's schema, and leaves it whole.
        yield `${stringifyJson({ ...secrets.mask(asked), expect: secrets.mask(expect) })}\n`;
      }
    } catch (error) {
      // It was erased meanwhile, or its record is damaged. The other runs are still of use.
      if (!(error instanceof Refusal)) throw error;
      log.warn({ run_id: stream, code: error.code }, "The rest of a run is left out of the exported cases");
    }
  }
}
