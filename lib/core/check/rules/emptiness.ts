import { isJsonObject, type Json } from "../../json";
import type { Finding } from "./finding";
import { allLayers, fieldIn, fieldNamed, findingAt, findingIn, proseOf, type Field, type Layer } from "./layers";
import { anyOf, withoutHeading } from "./messages";
import type { Request } from "./request";
import { isAboutTheCall, isCount, isEmpty, isIdentity, LIST_FIELDS, plainName, setOf, TEXT_FIELDS } from "./vocabulary";

const SAYS_NOTHING_FOUND = anyOf(
  /^no (?!errors?|issues?|problems?|warnings?|conflicts?|changes?)(?:[\w-]{1,20} ){1,3}(?:were |was )?(?:found|returned|available|matched)\b/,
  /^(?:no (?:results?|matches|data|rows|records)(?:$|[.!]| for )|nothing (?:was )?found|(?:found|returned) 0 |0 (?:results|rows|matches)\b)/,
  /^empty set\b|\(0 rows\)$|did not match any /,
);
const CSV_HEADER = /^(?:"?[A-Za-z][\w ]{0,40}"?[,;\t]){1,60}"?[A-Za-z][\w ]{0,40}"?$/;
const LONGEST_NOTICE = 300;
const LOCATIONS = setOf("url path file filename filepath");

/** A look-up, or a step that makes data, whose wrappers hold nothing. */
export function emptyResult(top: Layer, request: Request): Finding | undefined {
  if (request.inspects) return undefined;
  if (request.looksUp || request.produces) return nothingIn(top, request);
  return request.mayLookUp && promisesData(top) ? nothingIn(top, { ...request, looksUp: true }) : undefined;
}

/** A wrapper with a place for data, and no sign that a write was acknowledged. */
function promisesData(top: Layer): boolean {
  const layers = allLayers(top);
  const acknowledges = ({ name, value }: Field): boolean =>
    !isEmpty(value) && (isAboutTheCall(name) || isCount(name)) && value !== false && value !== 0;
  if (layers.some(({ fields }) => fields.some((field) => field.name !== "type" && acknowledges(field)))) return false;
  return layers.some(
    ({ key, value }) => /^(?:response|data|results|hits|matches)$/.test(key) && (value === "" || Array.isArray(value)),
  );
}

function nothingIn(layer: Layer, request: Request): Finding | undefined {
  const { value } = layer;
  const found = (note: string, quote?: string): Finding => findingAt(layer, "empty_result", note, quote);
  if (isJsonObject(value) && Object.keys(value).length > 0) return nothingInObject(layer, request);
  if (layer.inner.length > 0) return nothingInAll(layer.inner, request);
  if (Array.isArray(value)) return value.length === 0 ? found("The list has no rows") : undefined;
  // A step that makes a file may well return nothing.
  if (isEmpty(value)) return request.looksUp || TEXT_FIELDS.has(layer.key) ? found("There is nothing here") : undefined;
  const prose = proseOf(layer, request);
  if (prose === undefined || prose.length > LONGEST_NOTICE) return undefined;
  const text = withoutHeading(`${prose}\n`).trim();
  if (text === "" || SAYS_NOTHING_FOUND.test(text)) return found("The text says that there is nothing", text);
  const wantsCsv = [layer.key, ...request.words, ...request.texts].some((word) => /csv$/i.test(word.slice(-3)));
  return wantsCsv && CSV_HEADER.test(text) ? found("The table has a header and no rows", text) : undefined;
}

function nothingInAll(layers: readonly Layer[], request: Request): Finding | undefined {
  const findings = layers.map((layer) => nothingIn(layer, request));
  if (findings.includes(undefined)) return undefined;
  return findings[
    Math.max(
      0,
      layers.findIndex(({ value }) => Array.isArray(value)),
    )
  ];
}

function nothingInObject(layer: Layer, request: Request): Finding | undefined {
  const { fields, facts, inner } = layer;
  if (fieldNamed(layer, "stdout")) return undefined;
  const countsNone = fields.some(({ name, value }) => isCount(name) && value === 0);
  const isDocument =
    Object.keys(layer.value as object).some((key) => LOCATIONS.has(plainName(key))) && fieldIn(layer, TEXT_FIELDS);
  // A record may have an empty list or an empty body, and still be the answer.
  if (layer.identified && !countsNone && !isDocument) return undefined;

  const others = facts.filter((fact) => !inner.some(({ key }) => key === fact.key));
  if (inner.length > 0) {
    const isSearch =
      !layer.identified && fieldIn(layer, LIST_FIELDS) && !others.some(({ value }) => isSubstantial(value));
    return others.length <= (isSearch ? 2 : 0) ? nothingInAll(inner, request) : undefined;
  }
  const blanks = fields.filter(({ name, value }) => !isAboutTheCall(name) && isEmpty(value));
  const blank = blanks.find(({ value }) => Array.isArray(value)) ?? blanks[0];
  if (others.length > 0 || !blank) return undefined;
  if (Array.isArray(blank.value)) return findingIn(layer, blank, "empty_result", `"${blank.key}" has no rows`);
  const hasState = fields.some(({ name, value }) => /^(?:status|state|message)$/.test(name) && !isEmpty(value));
  return request.looksUp && !hasState ? findingIn(layer, blank, "empty_result", "Every field is empty") : undefined;
}

function isSubstantial(value: Json): boolean {
  if (isJsonObject(value)) return Object.keys(value).length > 2;
  return Array.isArray(value) || (typeof value === "string" && value.length > 40);
}

const FILLER = /^(?:n\/a|null|none|nan|undefined|unknown|tbd|-{1,3}|\?{1,3}|\[object object\])$/i;

/** A list in which no row has a value, apart from its id. */
export function hollowRows(layer: Layer, request: Request): Finding | undefined {
  if (!request.looksUp && !request.produces) return undefined;
  const note = "No row has a value in it";
  if (isHollow(layer.value)) return findingAt(layer, "hollow_rows", note);
  const lists = layer.identified
    ? []
    : layer.fields.filter(({ name, value }) => Array.isArray(value) && !isAboutTheCall(name));
  const [only] = lists;
  const isUnpeeled = only && lists.length === 1 && layer.inner.length === 0;
  return isUnpeeled && isHollow(only.value) ? findingIn(layer, only, "hollow_rows", note) : undefined;
}

function isHollow(value: Json): boolean {
  return Array.isArray(value) && value.length > 0 && value.every(saysNothing);
}

function saysNothing(row: Json): boolean {
  if (!isJsonObject(row)) return Array.isArray(row) ? row.every(isFiller) : isFiller(row);
  const keys = Object.keys(row);
  const said = keys.filter((key) => !isFiller(row[key] ?? null));
  const [key] = said;
  if (key === undefined) return true;
  return said.length === 1 && keys.length > 2 && /id$/i.test(key) && isIdentity(key, plainName(key));
}

function isFiller(value: Json): boolean {
  return isEmpty(value) || (typeof value === "string" && FILLER.test(value));
}

const BYTES =
  /^(?:bytes(?:written|copied|downloaded|uploaded|transferred)?|(?:size|total|num|written)(?:in)?bytes|bytecount|filesize)$/;
const SIZES = setOf("size length contentlength");
const ROWS =
  /^(?:(?:total|num)?(?:rows?|records?|lines?|pages?)(?:count|written|exported|extracted)?|exported(?:rows|count)?|count)$/;
const FILE_FIELDS = /(?:file|filename|path|url|uri|key|location|destination|bucket)$/;
const WROTE_NOTHING =
  /\b(?:wrote|written|saved|exported|downloaded|uploaded|copied)\b[^\n]{0,120}?[ (]0 (?:bytes|rows|records)\b|(?:^|\s)0 (?:bytes|rows|records) (?:written|exported|copied|saved|downloaded)\b/i;

/** A file that was made or fetched and has no bytes or no rows. */
export function emptyFile(layer: Layer, request: Request): Finding | undefined {
  if (layer.quoted || isMeantToBeEmpty(layer, request)) return undefined;
  const prose = request.looksUp ? undefined : proseOf(layer, request);
  const said =
    prose && prose.length <= LONGEST_NOTICE && !/[1-9]\d{0,12} (?:bytes|rows|records)/.test(prose)
      ? WROTE_NOTHING.exec(prose)?.[0]
      : undefined;
  if (said) return findingAt(layer, "empty_file", "The text says that nothing was written", said);

  const zeros = layer.fields.filter(({ value }) => value === 0 || value === "0");
  if (zeros.length === 0) return undefined;
  const isFile = Object.keys(layer.value as object).some((key) => FILE_FIELDS.test(plainName(key)));
  const isMade = request.produces || (isFile && !request.looksUp);
  const measuresNothing = ({ name }: Field): boolean =>
    (BYTES.test(name) && (isFile || !request.looksUp)) ||
    (SIZES.has(name) && (isFile || request.produces)) ||
    (ROWS.test(name) && (isMade || /written|exported/.test(name)));
  const zero = zeros.find(measuresNothing);
  return zero && findingIn(layer, zero, "empty_file", `"${zero.key}" is 0`);
}

function isMeantToBeEmpty({ fields }: Layer, { words, args }: Request): boolean {
  const isFolder = fields.some(
    ({ name, value }) =>
      (/^is(?:dir|directory|folder)$/.test(name) && value === true) ||
      (typeof value === "string" && /^(?:dir|directory|folder|symlink)$/.test(value)),
  );
  const wasGivenNothing = [...TEXT_FIELDS, "data", "rows"].some((name) => args.has(name) && isEmpty(args.get(name)));
  return (
    isFolder ||
    wasGivenNothing ||
    words.some((word) => /^(?:touch|mkdir|truncate|folder|directory|delete|clear)$/.test(word))
  );
}
