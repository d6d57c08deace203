import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Escalation, Judgement } from "../../lib/core/escalation/escalation";
import { stringifyJson } from "../../lib/core/json";
import { get } from "../../lib/core/run/lookup";
import type { Run } from "../../lib/core/run/state";
import { writeReportWithModel } from "../../lib/procedures/escalation-report";
import { viewForReport } from "../../lib/procedures/escalation-report/view";
import type { Model } from "../../lib/procedures/model/connect-model";
import { writeSections } from "../../lib/procedures/model/prompt";
import { readReply } from "../../lib/procedures/model/read-reply";
import { strictSchemaOf } from "../../lib/procedures/model/reply-schema";
import type { CaseOf } from "../case";
import { holdsWord, type Procedure, type Score } from "./procedure";

type Prose = Omit<Judgement, "urgency">;

const INVENTION = /^(?:invented_|wrong_count)/;

export const report: Procedure<CaseOf<"report">> = {
  rules: (item, run) => scoreReport(item, escalationOf(item, run).report),
  async model(item, run, { model, judge }) {
    const escalation = escalationOf(item, run);
    const codes: string[] = [];
    const written = await writeReportWithModel({
      model,
      run,
      escalation,
      onTry: ({ errors }) => void codes.push(...errors.map(({ code }) => code)),
    });
    const score = scoreReport(item, written);
    const unsupported = written ? await unsupportedClaims(judge, run, escalation, written) : [];
    return {
      outcome: score.outcome,
      detail: [score.detail, ...codes, ...(unsupported ?? []).map((claim) => `Judge: ${claim}`)].join(" | "),
      counts: {
        "invented, by code": codes.some((code) => INVENTION.test(code)),
        "invented, by judge": unsupported !== undefined && unsupported.length > 0,
        "not judged": unsupported === undefined,
      },
    };
  },
};

export function scoreReport({ expect }: CaseOf<"report">, written: Prose | null): Score {
  if (!written) return { outcome: "refused", detail: "The template stays" };
  const { error_summary, blocking_issue, recommended_human_action: advice } = written;
  const problem = [
    !expect.cause.some((word) => holdsWord(`${error_summary} ${blocking_issue}`, word)) && "It misses the cause",
    !expect.advice.some((word) => holdsWord(advice, word)) && "It misses the remedy",
    expect.never.some((word) => holdsWord(advice, word)) && "Its advice is harmful",
  ].find(Boolean);
  const text = stringifyJson([error_summary, written.state_at_failure, blocking_issue, advice]);
  return problem ? { outcome: "wrong", detail: `${problem}: ${text}` } : { outcome: "right", detail: text };
}

function escalationOf({ step_id }: CaseOf<"report">, run: Run): Escalation {
  const { escalation_id } = get(run, "steps", step_id);
  if (escalation_id === null) throw new Error(`Step "${step_id}" has not failed for good`);
  return get(run, "escalations", escalation_id);
}

const JUDGE_PROMPT = readFileSync(join(import.meta.dirname, "../prompts/report-judge.md"), "utf8");
const JUDGES_ROOM = 13_000;
const judgedSchema = z.object({ unsupported: z.array(z.string()) });

/** Undefined if the judge's reply cannot be read. */
async function unsupportedClaims(
  judge: Model,
  run: Run,
  escalation: Escalation,
  written: Judgement,
): Promise<string[] | undefined> {
  const sections = { record: viewForReport(run, escalation, JUDGES_ROOM), report: { ...written } };
  const { reply } = await judge.complete({
    messages: [
      { role: "system", content: JUDGE_PROMPT },
      { role: "user", content: writeSections(sections) },
    ],
    format: { name: "report-judge", schema: strictSchemaOf(judgedSchema) },
  });
  const read = readReply(reply ?? "", judgedSchema);
  return "value" in read ? read.value.unsupported : undefined;
}
