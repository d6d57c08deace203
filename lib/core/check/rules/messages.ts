import type { BuiltInModeId } from "../built-in-modes";
import type { Finding } from "./finding";
import { findingAt, proseOf, type Layer } from "./layers";
import type { Request } from "./request";

// Every pattern here meets at most this much text, so none can take long.
const LONGEST_MESSAGE = 2000;
const LONGEST_SENTENCE = 300;

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "i");
}

const TIMEOUT = /timed?[ _-]?out|deadline[ _]exceeded|超时/i;
const RATE_LIMIT = /rate[ _-]?limit|too many requests|throttl|quota|\b429\b|call frequency/i;

/** The mode for an error that says this. */
export function modeOfError(words: string): BuiltInModeId {
  return RATE_LIMIT.test(words) ? "rate_limited" : TIMEOUT.test(words) ? "timeout" : "error_in_output";
}

export const HTTP_ERROR = anyOf(
  /(?:bad (?:request|gateway)|unauthori[sz]ed|forbidden|(?:page )?not found|method not allowed|too many requests)/,
  /(?:internal (?:server )?error|service (?:temporarily )?unavailable|(?:gateway|request) time-?out)/,
);

/** Openings that label the text as an error. */
const LABELLED = anyOf(
  /^(?:(?:\w{1,20} ){0,2}error|err|fatal|exception|panic|failed|failure)(?: ?[[(]?[\w-]{0,12}\d[\])]?)? ?[:!]/,
  /^(?:erreur|fehler|erro|errore|ошибка|错误|錯誤|エラー|오류) ?[:：]/,
  /^error (?:while|when|during|in|from|at|on|response|occurred|code)\b[^\n]{0,120}:/,
  /^error (?!handling|reporting|logging|tracking|monitoring)[a-z]{2,20}ing\b/,
  /^(?:\[(?:error|fatal)\]|<(?:tool_use_)?error>|❌|npm (?:err!|error) |ora-\d{5}|sqlstate\[|\(error\) )/,
  /^(?:http\/[\d.]{1,3}|http(?: error| status)?:?|status(?: code)?:) [45]\d\d\b/,
  /^(?:(?:[a-z]{1,20} )?(?<!no |standard )error|failed|failure)\.?$/,
  /^(?:<\?xml[^>]{0,100}>\s{0,10})?<(?:error(?:response)?[\s>]|\w{1,12}:envelope[^]{0,600}<\w{1,12}:fault[\s>])/,
  /^(?:(?:success|ok) ?[:=] ?false|status ?[:=] ?error)\b/,
);
const EXCEPTION = /^(?:Uncaught |Unhandled )?\(?[\w.]{1,100}(?:Error|Exception)(?:[:()]| \[|$)/;
const STACK_TRACE = /^(?:Traceback \(most recent call last\)|Exception in thread |thread '.{1,40}' panicked|panic: )/;
const STACK_FRAME = /\n\s{1,8}at \S/;

/** Openings that a tool uses to say that it could not. */
const CONFESSED = anyOf(
  /^(?:failed to|unable to|could not|couldn't|cannot|can't|can not) \w/,
  /^(?:an? (?:\w{1,12} )?(?:error|exception|problem) (?:has )?occurred|something went wrong|there was an? (?:error|problem))/,
  /^(?:invalid|missing required|unsupported|unrecogni[sz]ed|insufficient|no such) \w/,
  /^unknown (?:tool|command|method|function|option|argument|parameter|column|table|error)\b/,
  /^(?:you (?:have |'ve )?(?:exceeded|reached|hit) |you(?: are|'re) (?:being rate|not (?:authori[sz]ed|allowed|subscribed)))/,
  /^(?:you do(?: not|n't) have (?:permission|access)|(?:connect |read |getaddrinfo )?e(?:noent|acces|conn[a-z]{5,7}|timedout|notfound)\b)/,
  new RegExp(`^(?:[45]\\d\\d[ :-]{1,3})?(?:${HTTP_ERROR.source})(?:$|[.:!\\n])`),
);

/** How a sentence about the call itself ends, after a few words of subject. */
const ENDS_BADLY = new RegExp(
  `^(?:[^\\s:]{1,200} ){0,7}(?:${
    anyOf(
      /(?:not|n't) (?:be )?found|does(?: not|n't) exist|timed out|timeout(?: exceeded| expired)|^timeout|deadline exceeded/,
      /(?:permission|access) (?:is )?denied|connection (?:refused|reset|closed)|(?:limit|quota) (?:exceeded|reached)/,
      /(?:token|session|key) (?:has |is )?expired|(?:temporarily|currently) unavailable|try again later|rate limited/,
      /(?:request|call|operation|fetch|connection|authentication|authori[sz]ation|query|execution|command) failed/,
    ).source
  })(?:$|[.:!,;]| (?:after|at|for|in|with|while|on|by|\\()\\b)`,
  "i",
);
const WRITE_FAILED =
  /^(?:[a-z][^\s:,]{0,60} ){1,4}(?:failed|(?:was )?(?:declined|unsuccessful))(?:$|[.:!]| (?:with|due|because) )/i;
const FAILED_IN_CHINESE = /^[^\n，。:：]{0,12}(?:失败|失敗|出错|超时|不存在)(?:$|[:：，。！])/;
const SOUND_OPENING =
  /^(?:no|0|zero|none|success\w{0,5}|ok|done|fix\w{0,2}|add\w{0,2}|handle[ds]?|how|why|what|if|when)\b/i;

/** Complaints that could be anything in free text, but not when they are all that an API answered. */
const COMPLAINT = anyOf(
  /\b(?:must (?:be|have|not|contain)|(?:is|are) (?:required|missing|invalid|disabled)|invalid|^unknown|^missing|^bad )/,
  /\bnot (?:a )?(?:valid|allowed|supported|permitted|authenticated|authori[sz]ed|available|provided)\b/,
  /\b(?:unauthori[sz]ed|unauthenticated|forbidden|unreachable|exceed(?:s|ed)|too (?:many|long|large)|rate limit|requires authentication)\b/,
);

const SHELL_ERROR = anyOf(
  /^[\w./-]{1,60}: (?:.{1,200}: )?(?:(?:command )?not found|no such file or directory|permission denied|syntax error)/,
  /^[\w./-]{1,60}: (?:cannot|can't|unable to|failed to|error:|fatal:|\(\d{1,3}\) |\*\*\* )/,
  /^(?:segmentation fault|killed$|command not found)|is not recognized as an internal or external command/,
);
const BAD_EXIT =
  /^[[(<]?(?:(?:\S{1,60} ){0,3}(?:exited|failed|finished|ended) with (?:non-zero )?)?(?:exit|return)?[ _]?(?:code|status)[:=>]? ?-?[1-9]\d{0,2}\b/i;
const LOG_LINE = /^\[?(?:\d\d[\d:/-]{4}|(?:INFO|DEBUG|WARN|WARNING|NOTICE)\b)/m;
const LINK_HEADING = /^[^\n]{0,40}https?:\/\/\S{1,1000}:\n/;

/** The text without a first line that only says which address it came from. */
export function withoutHeading(text: string): string {
  return text.replace(LINK_HEADING, "").trimStart();
}

/** Whether the text is an error message, and not a log or a document that has one in it. */
export function isErrorMessage(text: string, request: Request): boolean {
  const head = text.slice(0, LONGEST_MESSAGE);
  if (LOG_LINE.test(head)) return false;
  const labelled = LABELLED.test(head) || EXCEPTION.test(head);
  if (request.inspects && (head.includes("\n") || /^\[?(?:ERROR|FATAL)/.test(head))) return false;
  if (STACK_TRACE.test(head)) return true;
  if (labelled) return text.length <= LONGEST_MESSAGE || STACK_FRAME.test(head) || /^error:/i.test(head);

  if (text.length > LONGEST_MESSAGE / 2 || head.split("\n", 5).length > 4) return false;
  if (CONFESSED.test(head) || FAILED_IN_CHINESE.test(head)) return true;
  if (text.length > LONGEST_SENTENCE || SOUND_OPENING.test(head)) return false;
  return ENDS_BADLY.test(firstLine(head)) || (!request.looksUp && WRITE_FAILED.test(firstLine(head)));
}

function firstLine(text: string): string {
  return text.slice(0, LONGEST_SENTENCE).split("\n", 1).join("");
}

export function isComplaint(text: string): boolean {
  return text.length <= LONGEST_SENTENCE && !SOUND_OPENING.test(text) && COMPLAINT.test(text);
}

/** The line that shows that a command failed, if its text has one where a shell would put it. */
export function failedCommandLine(text: string, request: Request): string | undefined {
  const first = firstLine(text);
  const tail = text.slice(-LONGEST_MESSAGE);
  const last = tail.slice(tail.lastIndexOf("\n") + 1).slice(0, LONGEST_SENTENCE);
  if (first === text && SHELL_ERROR.test(first)) return first;
  // The end of a log that was looked up may tell of any failure.
  if (request.looksUp && !request.args.has("command") && !request.args.has("cmd")) return undefined;
  const exit = [first, last].find((line) => /exit|return/i.test(line) && BAD_EXIT.test(line));
  const crashed = EXCEPTION.test(last) && tail.includes("Traceback (most recent call last)");
  return exit ?? (crashed || SHELL_ERROR.test(last) ? last : undefined);
}

export function errorText(layer: Layer, request: Request): Finding | undefined {
  const prose = layer.quoted ? undefined : proseOf(layer, request);
  if (!prose) return undefined;
  const text = withoutHeading(prose);
  const line = failedCommandLine(text, request);
  if (line) return findingAt(layer, "command_failed", "The text shows that a command failed", line);
  if (!isErrorMessage(text, request)) return undefined;
  const opening = firstLine(text);
  return findingAt(layer, modeOfError(opening), "The text is an error message", opening);
}
