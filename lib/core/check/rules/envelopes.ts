import { isJsonObject, type Json } from "../../json";
import type { Finding } from "./finding";
import { fieldIn, fieldNamed, findingIn, firstWords, memberOf, type Field, type Layer } from "./layers";
import { failedCommandLine, isComplaint, isErrorMessage, modeOfError } from "./messages";
import { statementOf, type Request } from "./request";
import {
  ERROR_FIELDS,
  ERROR_FLAGS,
  EXIT_CODE_FIELDS,
  HTTP_STATUS_FIELDS,
  isEmpty,
  MESSAGE_FIELDS,
  plainName,
  setOf,
  STATUS_FIELDS,
  SUCCESS_FLAGS,
} from "./vocabulary";

const CALL_STATES = setOf(`error err exception unauthorized forbidden notfound ratelimited throttled requestdenied
  invalidrequest overquerylimit`);
/** A job or a payment can be in one of these states, and looking it up has then worked. */
const RECORD_STATES = setOf("fail failed failure errored timeout timedout declined aborted");
const SAYS_NO_ERROR = /^(?:0+|200|no|none|null|nil|false|ok|success\w{0,3}|no[ _]?errors?|n\/a|-)\.?$/i;
const VERDICT_FIELDS = setOf("valid isvalid passed warningcount");
const CODE_FIELDS = setOf("code cod");
/** For these, exit code 1 is an answer: no match, or a difference. */
const ANSWERS_BY_EXIT_CODE = /(?:^|[|;&] ?)(?:git )?(?:[ef]?grep|rg|diff|cmp|test|pgrep|which) [^|;&]*$/;

/** An object that says, in a flag, a code or a field of its own, that the call failed. */
export function errorEnvelope(layer: Layer, request: Request): Finding | undefined {
  if (layer.quoted || layer.fields.length === 0 || isLookedUpRecord(layer, request)) return undefined;
  return (
    failedCommand(layer, request) ??
    errorSignal(layer, request) ??
    errorMessage(layer, request) ??
    errorInMeta(layer, request)
  );
}

/** A record that was asked for. What it says of failure is its own history. */
function isLookedUpRecord(layer: Layer, { looksUp }: Request): boolean {
  if (!looksUp || fieldNamed(layer, "iserror") || fieldNamed(layer, "stderr")) return false;
  const denied = fieldIn(layer, SUCCESS_FLAGS)?.value === false;
  return layer.facts.length >= (layer.identified ? 1 : 3) + (denied ? 1 : 0);
}

function errorSignal(layer: Layer, request: Request): Finding | undefined {
  const state = layer.fields.find((field) => RECORD_STATES.has(stateIn(field)));
  const isLabelled = layer.key !== "" && !/^(?:result|response|body|text|output|content)$/i.test(layer.key);
  const isOfAThing = layer.identified || layer.facts.length > 0 || isLabelled || request.words.includes("status");
  if (state && request.looksUp && isOfAThing && fieldIn(layer, SUCCESS_FLAGS)?.value !== false) return undefined;

  const signals = layer.fields.filter((field) => field === state || signalsFailure(field, layer, request));
  const [signal] = signals;
  if (!signal) return undefined;
  const explained = [...signals, ...layer.fields.filter(({ name }) => MESSAGE_FIELDS.has(name))];
  const words = explained.map(({ key, value }) => `${key} ${typeof value === "number" ? value : firstWords(value, 3)}`);
  const shown = signals.find(({ name }) => ERROR_FIELDS.has(name)) ?? signal;
  const note = ERROR_FIELDS.has(shown.name) ? "holds an error" : "says that the call failed";
  return findingIn(layer, shown, modeOfError(words.join(" ")), `"${shown.key}" ${note}`);
}

function stateIn({ name, value }: Field): string {
  return typeof value === "string" && (STATUS_FIELDS.has(name) || name === "result") ? plainName(value) : "";
}

function signalsFailure(field: Field, layer: Layer, request: Request): boolean {
  const { name, value } = field;
  const isVerdict = request.inspects || fieldIn(layer, VERDICT_FIELDS) !== undefined;
  if (SUCCESS_FLAGS.has(name)) return !isVerdict && (value === false || value === "false");
  if (ERROR_FLAGS.has(name)) return value === true && !(isVerdict && name.startsWith("has"));
  if (ERROR_FIELDS.has(name)) return !(isVerdict && name.endsWith("s")) && holdsAnError(field, layer);
  if (CALL_STATES.has(stateIn(field)) || (name === "type" && value === "error" && layer.facts.length === 0))
    return true;
  if (name === "status" && value === false) return fieldIn(layer, MESSAGE_FIELDS) !== undefined;
  const isCode = CODE_FIELDS.has(name) && layer.facts.length <= 1 && fieldIn(layer, MESSAGE_FIELDS) !== undefined;
  return (
    (HTTP_STATUS_FIELDS.has(name) || isCode) && typeof value !== "object" && /^[45]\d\d(?: |$)/.test(String(value))
  );
}

function holdsAnError({ name, value }: Field, layer: Layer): boolean {
  // A bare number is as often a measurement, or a count for the batch rule.
  if (typeof value === "number") {
    const isCode = name.endsWith("code") || (name !== "errors" && fieldIn(layer, MESSAGE_FIELDS) !== undefined);
    return isCode && Number.isInteger(value) && value !== 0 && value !== 200;
  }
  if (isJsonObject(value) && value.code !== undefined && saysNoError(value.code) && !isEmpty(value.code)) return false;
  return !saysNoError(value);
}

function saysNoError(value: Json): boolean {
  if (typeof value === "string" || typeof value === "number")
    return isEmpty(value) || SAYS_NO_ERROR.test(String(value));
  return value === false || isEmpty(value);
}

/** An answer that is only a message, such as `{"message": "Not Found"}`. */
function errorMessage(layer: Layer, request: Request): Finding | undefined {
  if (layer.identified || layer.facts.length > 0 || layer.inner.some(({ value }) => !isEmpty(value))) return undefined;
  const affirmed = fieldIn(layer, SUCCESS_FLAGS)?.value === true || request.inspects;
  for (const field of layer.fields.filter(({ name }) => MESSAGE_FIELDS.has(name))) {
    const text = firstWords(field.value, 0);
    if (isErrorMessage(text, request) || (!affirmed && isComplaint(text))) {
      return findingIn(layer, field, modeOfError(text), "The answer is only an error message");
    }
  }
  return undefined;
}

/** Some APIs keep the outcome in an object beside the payload. */
function errorInMeta(layer: Layer, request: Request): Finding | undefined {
  const meta = layer.fields.find(
    ({ name, value }) => /^(?:meta|status|responsemetadata)$/.test(name) && isJsonObject(value),
  );
  if (!meta || layer.identified) return undefined;
  return errorSignal(memberOf(layer, meta.key, meta.value, request), request);
}

function failedCommand(layer: Layer, request: Request): Finding | undefined {
  const stdout = fieldNamed(layer, "stdout");
  const stderr = fieldNamed(layer, "stderr");
  const codeIsExit = stdout !== undefined || stderr !== undefined;
  const exit = layer.fields.find(
    ({ name, value }) =>
      typeof value === "number" && (EXIT_CODE_FIELDS.has(name) || (codeIsExit && /^(?:code|status)$/.test(name))),
  );
  if (exit && exit.value !== 0 && exit.value !== 200) {
    const answered = exit.value === 1 && isEmpty(stderr?.value) && ANSWERS_BY_EXIT_CODE.test(statementOf(request));
    if (!answered) return findingIn(layer, exit, "command_failed", `The command ended with code ${String(exit.value)}`);
  }
  const signal = fieldNamed(layer, "signal");
  if (codeIsExit && typeof signal?.value === "string" && signal.value.startsWith("SIG")) {
    return findingIn(layer, signal, "command_failed", `The command was ended by ${signal.value}`);
  }
  // Sound commands write progress and warnings to stderr. A pipeline hides the exit code of all but its last part.
  if (typeof stderr?.value !== "string") return undefined;
  const text = stderr.value.trim();
  const crashed = text.startsWith("Traceback (most recent call last)");
  const onlyError = isEmpty(stdout?.value) && (isErrorMessage(text, request) || failedCommandLine(text, request));
  return crashed || onlyError ? findingIn(layer, stderr, "command_failed", "The command printed an error") : undefined;
}
