import type { Escalation, Judgement } from "../../core/escalation/escalation";
import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import type { Fault } from "../../core/refusal";
import type { ErrorKind } from "../../core/run/attempt";
import { progressOf, type Run } from "../../core/run/state";

type History = Escalation["report"]["history"];
type Field = Exclude<keyof Judgement, "urgency">;

const FIELDS: Field[] = ["error_summary", "state_at_failure", "blocking_issue", "recommended_human_action"];

const QUOTATION = /"([^"]+)"|“([^”]+)”|`([^`]+)`|(?<![\p{L}\d])['‘]([^'’]+)['’](?![\p{L}\d])/gu;
const CODE = /\b(?:[A-Za-z\d]+(?:_[A-Za-z\d]+)+|E[A-Z]{4,}|[A-Z]\w+(?:Error|Exception)|[A-Z]+-?\d+)\b/g;
const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;
const DURATION = /\d[\d.,]*[ -]?(?:s|ms|secs?|seconds?|mins?|minutes?|hours?|days?)\b/g;
const SPELT = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const COUNT = new RegExp(
  `\\b(?:(all|after|first|last|other|next) )?(\\d[\\d,]*|${SPELT.join("|")})(?: of (?:the )?(\\d[\\d,]*|${SPELT.join("|")}))? ` +
    "(?:(?:failed|consecutive|identical|total|finished|completed|later|remaining) )?" +
    "(attempts?|tries|times?|failures?|retries|steps?)\\b",
  "g",
);
const NAMES_OF_ERRORS: [ErrorKind, RegExp][] = [
  ["timeout", /\btime[ds]?[ -]?outs?\b|ETIMEDOUT/i],
  ["rate_limit", /\brate[ _-]limit|\bthrottl|too many requests/i],
  ["auth", /\bunauthori[sz]ed|\bauthenticat|\bcredential|\bpermission|\bforbidden/i],
  ["connection", /\bconnection (?:was )?(?:refused|reset|lost|error|failure)|ECONN/i],
];

/** The counts, numbers, codes, quotations and kinds of error in a report that the record does not bear out. */
export function inventedFacts(judgement: Judgement, shown: JsonObject, run: Run, escalation: Escalation): Fault[] {
  const record = plain(textsIn(shown).join("\n"));
  const numbers = new Set(record.match(NUMBER)?.map(asNumber));
  const { history } = escalation.report;
  const attemptCounts = countsOfAttempts(history);
  const stepCounts = countsOfSteps(run, escalation);

  return FIELDS.flatMap((field) => {
    const faults: Fault[] = [];
    const add = (code: string, message: string): void =>
      void faults.push({ code, path: `/${field}`, message: `${field} ${message}` });
    const text = judgement[field];
    for (const [, ...groups] of text.matchAll(QUOTATION)) {
      const quoted = groups.find(Boolean) ?? "";
      const parts = quoted.split(/…|\.{3}/).map((part) => plain(part).replace(/[.,;:]$/, ""));
      if (!parts.every((part) => record.includes(part)))
        add("invented_quote", `quotes "${quoted}", which the record does not hold`);
    }
    const unquoted = text.replaceAll(QUOTATION, " ");
    for (const code of new Set(unquoted.match(CODE))) {
      if (!record.includes(code.toLowerCase())) add("invented_code", `names ${code}, which the record does not hold`);
    }
    const claims = plain(unquoted.replaceAll(CODE, " "));
    // Advice may say how long to wait and how often to try. Neither is a claim about the past.
    const isAdvice = field === "recommended_human_action";
    for (const [phrase, lead, part = "", whole, noun = ""] of isAdvice ? [] : spellOut(claims).matchAll(COUNT)) {
      const [counts, total] = noun.startsWith("step")
        ? [stepCounts, progressOf(run.head).steps]
        : [attemptCounts, history.length];
      const amount = asNumber(part) + (noun === "retries" && !counts.has(asNumber(part)) ? 1 : 0);
      const isPart = lead !== undefined && lead !== "all" && lead !== "after";
      const holds = isPart
        ? amount <= total
        : lead === "all" && counts === attemptCounts
          ? amount === total
          : counts.has(amount);
      if (!record.includes(phrase) && (!holds || (whole !== undefined && asNumber(whole) !== total))) {
        add("wrong_count", `says "${phrase}", which the record does not bear out`);
      }
    }
    const rest = (isAdvice ? claims.replaceAll(DURATION, " ") : claims)
      .replaceAll(COUNT, " ")
      .replaceAll(/\b\dxx\b/g, " ");
    for (const number of new Set(rest.match(NUMBER))) {
      const isOrdinal = asNumber(number) <= history.length && Number.isInteger(asNumber(number));
      if (!numbers.has(asNumber(number)) && !isOrdinal)
        add("invented_number", `gives ${number}, which the record does not hold`);
    }
    if (field === "error_summary")
      for (const message of errorsThatDidNotOccur(text, escalation)) add("invented_error", message);
    return faults;
  });
}

function errorsThatDidNotOccur(summary: string, { report: { history, last_error } }: Escalation): string[] {
  const errors = history.flatMap(({ error }) => error ?? []);
  const said = [last_error, ...errors.map(({ message, code }) => `${message} ${code ?? ""}`)];
  const messages = NAMES_OF_ERRORS.flatMap(([kind, pattern]) => {
    const occurred = errors.some((error) => error.kind === kind) || said.some((text) => pattern.test(text ?? ""));
    const [named] = pattern.exec(summary) ?? [];
    return named && !occurred ? `speaks of "${named}", but no attempt failed that way` : [];
  });
  if (history.length === 0 && !/\b(?:no|not|none|never|without)\b/i.test(summary)) {
    messages.push("must say that no attempt was made");
  }
  return messages;
}

/** How many attempts there were in all, and with each message, kind, code, status, or with an effect. */
function countsOfAttempts(history: History): Set<number> {
  const tally = new Map<string, number>();
  for (const { error, status, effects } of history) {
    const traits = [error?.message, error?.kind, error?.code, status, effects.length > 0];
    for (const [index, trait] of traits.entries())
      tally.set(`${index} ${trait}`, (tally.get(`${index} ${trait}`) ?? 0) + 1);
  }
  return new Set([history.length, ...tally.values()]);
}

function countsOfSteps({ head, steps }: Run, { step_id }: Escalation): Set<number> {
  const { steps: all, unfinished } = progressOf(head);
  const step = steps.get(step_id ?? "");
  // The escalated step is one, and the unfinished ones may be counted with it or without.
  return new Set([1, all, all - unfinished, unfinished, unfinished - 1, step?.dependants.length ?? 0]);
}

function textsIn(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isJsonObject(value)) return [String(value)];
  return Object.entries(value).flatMap(([key, item]) => [key, ...textsIn(item)]);
}

function plain(text: string): string {
  return text.toLowerCase().replaceAll(/\s+/g, " ").trim();
}

function spellOut(text: string): string {
  return text.replaceAll(/\btwice\b/g, "two times").replaceAll(/\bboth (?=attempts|tries)/g, "all two ");
}

function asNumber(text: string): number {
  return SPELT.includes(text) ? SPELT.indexOf(text) : Number(text.replaceAll(",", ""));
}
