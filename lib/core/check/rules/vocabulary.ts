import { isExactNumber, type Json } from "../../json";

/** `statusCode`, `status_code` and `Status-Code` all become `statuscode`. */
export function plainName(key: string): string {
  return key
    .slice(0, 80)
    .toLowerCase()
    .replace(/[_\- ]/g, "");
}

export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const SUCCESS_FLAGS = setOf("ok success successful succeeded issuccess isok acknowledged");
export const ERROR_FLAGS = setOf("iserror haserror haserrors errored failed failure timedout");
export const ERROR_FIELDS = setOf(`error errors err exception fault traceback stacktrace errormessage errormessages
  errormsg errmsg errorcode errcode errortype errordescription functionerror usererrors`);
export const STATUS_FIELDS = setOf("status state outcome stat");
export const HTTP_STATUS_FIELDS = setOf("status statuscode httpstatus httpstatuscode httpcode responsecode");
export const EXIT_CODE_FIELDS = setOf("exitcode exitstatus returncode retcode rc");
export const MESSAGE_FIELDS = setOf("message msg detail details reason note information info statustext statusmessage");

/** Where a wrapper keeps a list of results. */
export const LIST_FIELDS = setOf("results items rows records hits entries matches documents edges nodes values");
/** Where a wrapper keeps a document. */
export const TEXT_FIELDS = setOf("content contents text body html markdown pagecontent csv");
export const PAYLOAD_FIELDS: ReadonlySet<string> = new Set([
  ...setOf("result response data output payload value json structuredcontent returnvalue"),
  ...LIST_FIELDS,
  ...TEXT_FIELDS,
]);

const ABOUT_THE_CALL = setOf(`meta metadata annotations type kind object typename jsonrpc code headers url method
  contenttype mimetype encoding requestid traceid correlationid timestamp time ts took duration durationms elapsed
  elapsedms latency version apiversion warnings stdout stderr signal command query page pages pagesize perpage limit
  offset cursor next nextcursor nextpage nextpagetoken nexttoken previous hasmore pageinfo pagination links
  responsemetadata retryafter retryable documentationurl hint suggestion extensions fields columns maxscore`);

const SIGNALS: ReadonlySet<string> = new Set(
  [SUCCESS_FLAGS, ERROR_FLAGS, ERROR_FIELDS, STATUS_FIELDS, HTTP_STATUS_FIELDS, EXIT_CODE_FIELDS, MESSAGE_FIELDS]
    .concat(ABOUT_THE_CALL)
    .flatMap((names) => [...names]),
);

/** Whether a field speaks of the call, and not of the thing that was asked for. */
export function isAboutTheCall(name: string): boolean {
  return SIGNALS.has(name);
}

const NAMES_A_THING = setOf("id uuid key number name title subject sku slug path filename filepath file createdat");

export function isIdentity(key: string, name: string): boolean {
  return NAMES_A_THING.has(name) || (/(?:[_-]id|[a-z]I[dD])$/.test(key.slice(-4)) && !SIGNALS.has(name));
}

export function isCount(name: string): boolean {
  return /^(?:total|num|size$)|(?:count|total)$/.test(name);
}

/** Null, blank, or a container of nothing else. Zero and false are values. */
export function isEmpty(value: Json | undefined, depth = 4): boolean {
  if (value === null || value === undefined) return true;
  if (typeof value === "string") return !/\S/.test(value);
  if (typeof value !== "object" || isExactNumber(value) || depth === 0) return false;
  return (Array.isArray(value) ? value : Object.values(value)).every((item) => isEmpty(item, depth - 1));
}
