import { isFinding, type CheckReport, type StepVerdict } from "../lib/core/check/report";
import { stringifyJson } from "../lib/core/json";
import { clip, count, listOf } from "../lib/core/text";
import type { TraceCall, TraceRun } from "../lib/core/trace/trace-run";

export interface Totals {
  runs: number;
  calls: number;
  runsWithFindings: number;
  findings: number;
  damaged: number;
}

const LONGEST_FIELD = 240;

/** Escapes what could drive a terminal or reorder its text. JSON stays JSON, with the same value. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function describeRun(run: TraceRun, report: CheckReport): string {
  const labels = new Map(run.calls.map(({ id, tool }, index) => [id, `call ${index + 1} (${clip(tool, 60)})`]));
  const findings = run.calls.flatMap((call, index) => {
    const verdict = report.steps[index];
    return verdict && isFinding(verdict) ? describeFinding(call, index + 1, verdict, labels) : [];
  });
  const heading = `${run.name} (line ${run.line}, ${run.format}): ${report.overall_status.replace("_", " ")}`;
  const lines = [heading, `  Goal: ${oneLine(run.goal)}`, "", ...findings, `  ${report.summary}`, ""];
  return lines.map(printable).join("\n");
}

function describeFinding(
  call: TraceCall,
  position: number,
  verdict: StepVerdict,
  labels: ReadonlyMap<string, string>,
): string[] {
  const { evidence, degradation_details: details } = verdict;
  const fields = [
    ["Id", call.call_id],
    ["Arguments", stringifyJson(call.args)],
    ["Expected", details?.expected],
    ["Actual", details?.actual],
    ...(evidence.length === 0 ? [["Evidence", details?.gap]] : []),
    ...evidence.map(({ path, quote, note }) => [
      "Evidence",
      `${note}${path && ` (at ${path})`}${quote && quote !== details?.actual ? `: ${quote}` : ""}`,
    ]),
    ["Spread to", listOf(verdict.downstream_impact.map((id) => labels.get(id) ?? id))],
    ["Advice", verdict.recommended_action],
  ];
  return [
    `  Call ${position}, ${call.tool}: ${verdict.status} (${verdict.failure_mode})`,
    ...fields.flatMap(([label = "", text]) => (text ? [`    ${label.padEnd(10)} ${oneLine(text)}`] : [])),
    "",
  ];
}

function oneLine(text: string): string {
  return clip(text.replace(/[ \t\r\n]+/g, " ").trim(), LONGEST_FIELD);
}

export function describeTotals({ runs, calls, runsWithFindings, findings, damaged }: Totals): string {
  const found = findings === 0 ? "no findings" : `${count(findings, "finding")} in ${count(runsWithFindings, "run")}`;
  const checked =
    calls === 0
      ? `Read ${count(runs, "run")} with no tool calls to check.`
      : `Checked ${count(calls, "call")} in ${count(runs, "run")}: ${found}.`;
  return damaged === 0 ? checked : `${checked} ${count(damaged, "damaged record")} could not be checked.`;
}
