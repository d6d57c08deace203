import type { Run } from "../lib/core/run/state";
import { count } from "../lib/core/text";
import { connectModel, type ModelSettings } from "../lib/procedures/model/connect-model";
import type { Case } from "./case";
import { backtrack } from "./procedures/backtrack";
import { check } from "./procedures/check";
import { patch } from "./procedures/patch";
import { METHODS, type Method, type Procedure, type Score } from "./procedures/procedure";
import { report } from "./procedures/report";
import { planFile, stage } from "./stage";
import { NoReply, type StoredReplies, type StoredReply } from "./stored-replies";

export const PROCEDURES = { patch, report, backtrack, check };

export interface Measurement {
  cases: readonly Case[];
  methods: readonly Method[];
  /** The folder of the plans that cases name. */
  plans: string;
  model: ModelSettings | null;
  /** The name of another model of the endpoint, to judge reports. */
  judge?: string;
  replies: StoredReplies;
  /** Asks nothing, and scores the replies that are stored. */
  stored?: boolean;
  progress: (line: string) => void;
}

export interface Result extends Score {
  item: Case;
  method: Method;
  replies: StoredReply[];
}

/** `problems` say what could not be measured. */
export interface Measured {
  results: Result[];
  problems: string[];
}

/** These can be the fault of one request. After any other failure, the next case would fare no better. */
const OF_ONE_REQUEST = ["model_timeout", "model_unavailable", "model_request_refused"];
const MOST_FAILURES_IN_A_ROW = 3;

export async function measure(measurement: Measurement): Promise<Measured> {
  const { cases, methods, plans, model, progress } = measurement;
  const ready = cases.filter(({ plan }) => typeof plan !== "string" || planFile(plan, plans));
  const problems = ready.length < cases.length ? [plansAreMissing(cases.length - ready.length, plans)] : [];
  // Cases that share a prompt and a plan follow each other, so that the endpoint's cache serves them.
  const work = methods
    .filter((method) => method === "rules" || model)
    .flatMap((method) => ready.filter((item) => method in PROCEDURES[item.procedure]).map((item) => ({ method, item })))
    .sort((left, right) => orderOf(left).localeCompare(orderOf(right)));

  const results: Result[] = [];
  let [unasked, failuresInARow, hasStopped] = [0, 0, measurement.stored ?? false];
  for (const [index, { method, item }] of work.entries()) {
    try {
      const result = await answer(measurement, method, item, stage(item, plans), !hasStopped);
      results.push(result);
      failuresInARow = 0;
      const seconds = result.replies.reduce((sum, reply) => sum + reply.seconds, 0).toFixed(1);
      if (method !== "rules")
        progress(`${index + 1}/${work.length} ${method} ${item.id}: ${result.outcome}, ${seconds} s`);
    } catch (error) {
      if (error instanceof NoReply) unasked++;
      if (error instanceof NoReply && !error.failure) continue;
      const problem = `${item.id}, ${method}: ${(error as Error).message}`;
      problems.push(problem);
      progress(problem);
      if (!(error instanceof NoReply)) continue;
      failuresInARow += 1;
      hasStopped = failuresInARow === MOST_FAILURES_IN_A_ROW || !OF_ONE_REQUEST.includes(error.failure?.code ?? "");
    }
  }
  if (unasked > 0) problems.push(`No reply yet for ${unasked} of ${work.length}. Run it again to ask only for those.`);
  return { results, problems };
}

async function answer(
  measurement: Measurement,
  method: Method,
  item: Case,
  run: Run,
  mayAsk: boolean,
): Promise<Result> {
  const { model: settings, judge, replies: stored } = measurement;
  const procedure = PROCEDURES[item.procedure] as Required<Procedure<Case>>;
  const replies: StoredReply[] = [];
  if (method === "rules" || !settings) return { ...procedure.rules(item, run), item, method, replies };
  const models = {
    model: stored.through(connectModel(settings), replies, mayAsk),
    judge: stored.through(connectModel({ ...settings, name: judge ?? settings.name }), [], mayAsk),
    onTry: () => {},
  };
  return { ...(await procedure[method](item, run, models)), item, method, replies };
}

function orderOf({ method, item }: Pick<Result, "method" | "item">): string {
  const rank = METHODS.indexOf(method);
  const plan = typeof item.plan === "string" ? item.plan : "";
  return `${rank} ${Object.keys(PROCEDURES).indexOf(item.procedure)} ${plan} ${JSON.stringify([item.run, item.done, item.outputs, item.failed])}`;
}

function plansAreMissing(cases: number, folder: string): string {
  return (
    `Left out ${count(cases, "case")} whose plan is not in ${folder}. The public plans are not part of this ` +
    "repository: name their folder with --plans. docs/evaluation.md says what they are."
  );
}
