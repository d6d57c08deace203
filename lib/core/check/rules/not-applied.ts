import { isJsonObject, type Json } from "../../json";
import { clip } from "../../text";
import type { Finding } from "./finding";
import { findingAt, findingIn, proseOf, type Field, type Layer } from "./layers";
import { statementOf, type Request } from "./request";
import { isIdentity, setOf, STATUS_FIELDS } from "./vocabulary";

const CHANGED = /^(?:(?:rows?|records?)?(?:affected|updated|changed|matched)(?:rows|records|count)?|rowcount|changes)$/;
const NO_ROW_CHANGED = /^(?:UPDATE 0|INSERT 0 0|(?:Query OK, )?0 rows? (?:affected|updated))\b/;
/** A reply uses these names for itself. */
const NOT_SET_AS_GIVEN = setOf("id message type kind mode action format path url content body text data result");
/** These change with every write, or never come back as they were given. */
const RENEWED = /(?:version|revision|^rev|etag|sha|hash|checksum|token|password|secret|updatedat|timestamp)$/;
const ACKNOWLEDGEMENT = /^(?:ok|success\w{0,3}|done|updated|accepted|queued|pending|\*{3}.{0,40})$/i;
const LONGEST_VALUE = 200;

/** A write that touched no row, or that hands back the record with another value than it was given. */
export function notApplied(layer: Layer, request: Request): Finding | undefined {
  if (request.looksUp || !(request.updates || /^(?:update|insert) /.test(statementOf(request)))) return undefined;
  const said = NO_ROW_CHANGED.exec(proseOf(layer, request) ?? "")?.[0];
  if (said) return findingAt(layer, "not_applied", "No row was changed", said);

  const counts = layer.fields.filter(({ value }) => typeof value === "number");
  const none = counts.every(({ name, value }) => value === 0 || !/count|rows|created|inserted|unchanged/.test(name));
  const untouched = none ? counts.find(({ name, value }) => value === 0 && CHANGED.test(name)) : undefined;
  const refused = layer.fields.find(({ name, value }) => value === false && /^(?:updated|applied|saved)$/.test(name));
  const nothing = untouched ?? refused;
  if (nothing) return findingIn(layer, nothing, "not_applied", `"${nothing.key}" says that nothing was changed`);

  if (!request.updates || /^(?:previous|old|before)/i.test(layer.key)) return undefined;
  for (const field of layer.fields) {
    const asked = request.args.get(`new${field.name}`) ?? request.args.get(field.name);
    if (asked === undefined || !contradicts(field, asked, layer) || holds(layer.value, asked, 3)) continue;
    const note = `The call asked for ${shown(asked)}, but "${field.key}" is ${shown(field.value)}`;
    return findingIn(layer, field, "not_applied", note);
  }
  return undefined;
}

function contradicts({ key, name, value }: Field, asked: Json, layer: Layer): boolean {
  if (NOT_SET_AS_GIVEN.has(name) || RENEWED.test(name) || typeof value !== typeof asked) return false;
  if (typeof value === "boolean") return value !== asked;
  if (typeof value === "number" && typeof asked === "number") {
    // Rounding, and an amount handed back in cents, are the same value.
    return Math.abs(value - asked) >= 0.01 && Math.round(asked * 100) !== value && Math.round(value * 100) !== asked;
  }
  if (typeof value !== "string" || typeof asked !== "string") return false;
  if (value.length > LONGEST_VALUE || asked.length > LONGEST_VALUE) return false;
  if (ACKNOWLEDGEMENT.test(value) && !(STATUS_FIELDS.has(name) && layer.identified && value === "pending"))
    return false;
  // A name may be resolved to an id, and "me" or "tomorrow" to what they stand for.
  if (/\d/.test(value) !== /\d/.test(asked) && (isIdentity(key, name) || /^\d{4}-/.test(value))) return false;
  return !isRespelt(value, asked);
}

/** Whether the texts differ only as servers tidy them: case, punctuation, a prefix, a longer form of a time. */
function isRespelt(left: string, right: string): boolean {
  const isTime = /^\d{4}-\d\d-\d\dT/;
  if (isTime.test(left) && isTime.test(right) && Date.parse(left) === Date.parse(right)) return true;
  const [a, b] = [lettersOf(left), lettersOf(right)];
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  const gainedCountryCode = /^\d{7,}$/.test(short) && long.endsWith(short);
  const gainedTimeOfDay = /^\d{4}-\d\d-\d\d/.test(left) && long.startsWith(short);
  return short === long || gainedCountryCode || gainedTimeOfDay;
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Whether the text that was asked for stands elsewhere in the reply, as in `pending_email`. */
function holds(value: Json, asked: Json, depth: number): boolean {
  if (typeof asked !== "string") return false;
  if (typeof value === "string") return value === asked;
  return depth > 0 && isJsonObject(value) && Object.values(value).some((item) => holds(item, asked, depth - 1));
}

function shown(value: Json): string {
  return clip(JSON.stringify(value), 80);
}
