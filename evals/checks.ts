import { join } from "node:path";
import { checkStep } from "../lib/core/check/check-step";
import { textOf } from "../lib/core/check/evidence";
import { DEFAULT_CHECK_SETTINGS } from "../lib/core/check/failure-mode";
import { isFinding, type StepVerdict } from "../lib/core/check/report";
import { clip } from "../lib/core/text";
import { placeOf, readLabelledCalls, type LabelledCall } from "./labelled-calls";
import { share, table } from "./table";

export const DEFAULT_TRACES = join(import.meta.dirname, "../../shared/data/traces");

export interface CheckEvalOptions {
  half?: "even" | "odd";
  misses?: boolean;
  unlabelled?: boolean;
}

type Judged = LabelledCall & { verdict: StepVerdict };
type Detector = (call: Judged) => boolean;

const TARGET = { precision: 0.95, recall: 0.9 };

const byRules: Detector = ({ verdict }) => isFinding(verdict);
const DETECTORS: Record<string, Detector> = {
  rules: byRules,
  "reported status": ({ step }) => step.error !== undefined,
  'the word "error"': ({ step }) => /error/i.test(textOf(step.output ?? "")),
};

export async function evaluateChecks(folder: string, { half, misses, unlabelled }: CheckEvalOptions): Promise<string> {
  const calls = (await readLabelledCalls(folder))
    .filter(({ run }) => half === undefined || run % 2 === (half === "even" ? 0 : 1))
    .map((call): Judged => ({ ...call, verdict: checkStep(call.step, DEFAULT_CHECK_SETTINGS) }));
  const decided = calls.filter(({ truth }) => truth && truth.label !== "unclear");
  const withoutLabel = calls.filter(({ truth }) => !truth);
  const flagged = withoutLabel.filter(byRules);
  const reached = score(decided, byRules);
  const outcome = (measure: keyof typeof TARGET): string =>
    `${measure} ${TARGET[measure].toFixed(2)} ${reached[measure] >= TARGET[measure] ? "met" : "MISSED"}`;
  return [
    scoreTable(decided),
    kindTable(calls),
    `The rules flag ${flagged.length} of ${withoutLabel.length} unlabelled calls.`,
    `Targets for the rules: ${outcome("precision")}, ${outcome("recall")}.`,
    ...(misses ? decided.filter((call) => byRules(call) !== hasFailed(call)).map(describe) : []),
    ...(unlabelled ? flagged.map(describe) : []),
  ].join("\n\n");
}

function hasFailed({ truth }: Judged): boolean {
  return truth?.label === "failed";
}

function score(
  calls: Judged[],
  detect: Detector,
): Record<"caught" | "alarms" | "missed" | keyof typeof TARGET, number> {
  const flagged = calls.filter(detect);
  const caught = flagged.filter(hasFailed).length;
  const failed = calls.filter(hasFailed).length;
  const alarms = flagged.length - caught;
  return { caught, alarms, missed: failed - caught, precision: caught / flagged.length, recall: caught / failed };
}

function scoreTable(decided: Judged[]): string {
  const rows = [["all", decided] as const, ...grouped(decided, ({ file }) => file)].flatMap(([file, calls]) =>
    Object.entries(DETECTORS).map(([name, detect]) => {
      const { caught, alarms, missed, precision, recall } = score(calls, detect);
      return [`${file} (${calls.length})`, name, share(precision), share(recall), caught, alarms, missed];
    }),
  );
  return table(["calls", "detector", "precision", "recall", "caught", "false alarms", "missed"], rows);
}

function kindTable(calls: Judged[]): string {
  const labelled = calls.filter(({ truth }) => truth);
  const rows = grouped(labelled, ({ truth }) => `${truth?.label}: ${truth?.kind}`).map(([kind, members]) => [
    kind,
    members.length,
    ...Object.values(DETECTORS).map((detect) => members.filter(detect).length),
  ]);
  return table(["label", "calls", ...Object.keys(DETECTORS).map((name) => `flagged by ${name}`)], rows);
}

function grouped(calls: Judged[], keyOf: (call: Judged) => string): [string, Judged[]][] {
  return [...new Set(calls.map(keyOf))].sort().map((key) => [key, calls.filter((call) => keyOf(call) === key)]);
}

function describe(call: Judged): string {
  const { step, truth, verdict } = call;
  const label = truth ? `${truth.label} (${truth.kind})` : "no label";
  const shown = verdict.evidence[0]?.quote ?? textOf(step.output ?? "");
  return `${placeOf(call)}, ${step.name}: ${label}; the rules say ${verdict.failure_mode ?? "success"}\n  ${JSON.stringify(clip(shown, 400))}`;
}
