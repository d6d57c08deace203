import { isJsonObject, type Json } from "../../json";
import { count } from "../../text";
import { errorEnvelope } from "./envelopes";
import type { Finding } from "./finding";
import { fieldNamed, findingAt, findingIn, memberOf, proseOf, type Field, type Layer } from "./layers";
import type { Request } from "./request";
import { isEmpty, PAYLOAD_FIELDS, setOf, STATUS_FIELDS } from "./vocabulary";

/** `failed`, `num_failed`, `FailedRecordCount` and `rows_failed` all count one thing. */
function counting(words: string): RegExp {
  const unit = "(?:rows?|records?|items?|files?|messages?|entries|keys|ids|put)?";
  return new RegExp(`^(?:num|total|n)?${unit}(?:${words})${unit}(?:count|total)?$`);
}

const DONE_WORDS =
  "processed|succeeded|successful|inserted|imported|written|sent|delivered|uploaded|loaded|created|updated|deleted|synced|exported|migrated|copied";
const DONE = counting(`${DONE_WORDS}|success|completed|accepted|received|returned|fetched`);
const PASSED_OVER = counting("skipped|duplicates?|unchanged|ignored|existing|filtered");
const LOST = counting("failed|failures?|errors?|rejected|unprocessed");
const ASKED = counting("requested|expected|submitted|attempted");
const TOTAL = /^total(?:rows|records|items|files|count)?$/;
const SOME_OF = new RegExp(
  `\\b(?:${DONE_WORDS}) (?:only )?(\\d{1,9}) ?(?:of|out of|/) ?(\\d{1,9})\\b|\\b(\\d{1,9}) ?(?:of|out of|/) ?(\\d{1,9}) (?:\\w{1,20} ){0,2}(?:${DONE_WORDS})\\b`,
  "i",
);
const NO_BATCH = setOf("attachments cc bcc tags labels fields columns headers options params values include exclude");
const UNDER_WAY = /^(?:running|pending|queued|processing|in[ _]progress|started|accepted)$/i;

/** Counts, or the items' own results, that show that only some of a batch was done. */
export function partialBatch(layer: Layer, request: Request): Finding | undefined {
  if (layer.quoted) return undefined;
  if (Array.isArray(layer.value))
    return failedItems(layer, layer.value, request) ?? missingItems(layer, layer.value, request);
  const prose = request.looksUp ? undefined : proseOf(layer, request);
  const some = prose && prose.length <= 300 ? SOME_OF.exec(prose) : null;
  if (some && Number(some[1] ?? some[3]) < Number(some[2] ?? some[4])) {
    return findingAt(layer, "partial_batch", "The text says that only a part was done", some[0]);
  }
  // The counts of a job that was looked up, or of a test run, are the answer.
  if ((request.looksUp && layer.identified) || request.inspects || fieldNamed(layer, "passed")) return undefined;
  return shortCounts(layer, request);
}

function amountIn({ value }: Field): number {
  return Array.isArray(value) ? value.length : Number(value);
}

function shortCounts(layer: Layer, request: Request): Finding | undefined {
  const state = layer.fields.find(({ name, value }) => STATUS_FIELDS.has(name) && typeof value === "string");
  if (state && UNDER_WAY.test(state.value as string)) return undefined;
  if (
    state &&
    /^(?:partial(?:ly)?(?:[ _-]?(?:success|fail|complete)\w{0,4})?|incomplete)$/i.test(state.value as string)
  ) {
    return findingIn(layer, state, "partial_batch", `"${state.key}" says that only a part was done`);
  }
  const lost = request.looksUp
    ? undefined
    : layer.fields.find(({ name, value }) => {
        const holdsSome =
          typeof value === "number"
            ? Number.isInteger(value) && value > 0
            : typeof value === "object" && !isEmpty(value);
        return holdsSome && name !== "error" && LOST.test(name);
      });
  if (lost) return findingIn(layer, lost, "partial_batch", `"${lost.key}" shows that some items were not done`);

  const amounts = layer.fields.filter(({ value }) => typeof value === "number" || Array.isArray(value));
  const done = amounts.filter(({ name }) => DONE.test(name));
  const [first] = done;
  if (!first) return undefined;
  // In a record, `total` is a price and `created` a time. In a look-up, `total` counts the other pages too.
  const totalIsOfBatch = !request.looksUp && !(layer.identified && /^(?:created|updated)$/.test(first.name));
  const stated = amounts.find(({ name }) => ASKED.test(name) || (totalIsOfBatch && TOTAL.test(name)));

  const asked = stated ? amountIn(stated) : request.looksUp ? 0 : (onlyList(request)?.length ?? 0);
  const handled = [...done, ...amounts.filter(({ name }) => PASSED_OVER.test(name))].reduce(
    (sum, field) => sum + amountIn(field),
    0,
  );
  if (!Number.isInteger(asked) || handled >= asked) return undefined;
  return findingIn(layer, first, "partial_batch", `Only ${handled} of ${count(asked, "item")} are accounted for`);
}

/** The batch that the call was given, if its arguments hold just one list. */
function onlyList({ args }: Request): Json[] | undefined {
  const lists = [...args].flatMap(([name, value]) => (Array.isArray(value) && !NO_BATCH.has(name) ? [value] : []));
  return lists.length === 1 ? lists[0] : undefined;
}

function failedItems(layer: Layer, items: readonly Json[], request: Request): Finding | undefined {
  if (layer.inner.length > 0 || request.inspects) return undefined;
  let first: Finding | undefined;
  let failures = 0;
  for (const [index, item] of items.entries()) {
    if (!isJsonObject(item)) continue;
    const denied = item.success === false || item.ok === false;
    const hasError = Boolean(item.error);
    // Rows that were looked up may each tell of a failure. The result of one part of the call says little else.
    const mayHaveFailed = request.looksUp
      ? hasError && (denied || Object.keys(item).length === 1)
      : denied || hasError || isBadStatus(item.status);
    if (!mayHaveFailed) continue;
    if (first && denied) {
      failures++;
      continue;
    }
    const row = memberOf(layer, index, item, request);
    const isRecord = request.looksUp ? row.identified && row.facts.length > 0 : row.facts.length > 2;
    const failure = isRecord ? undefined : errorEnvelope(row, request);
    if (failure) failures++;
    first ??= failure;
  }
  if (!first || failures === items.length) return first;
  return { ...first, mode: "partial_batch", note: `${failures} of ${count(items.length, "item")} failed` };
}

function isBadStatus(status: Json | undefined): boolean {
  return typeof status === "number"
    ? status >= 400
    : typeof status === "string" && /^(?:fail|err|declined|timed?)/i.test(status);
}

/** Fewer records than the ids that they were asked for by. */
function missingItems(layer: Layer, items: readonly Json[], request: Request): Finding | undefined {
  const ids = request.args.get("ids");
  const isTheAnswer = layer.inner.length === 0 && (layer.key === "" || PAYLOAD_FIELDS.has(layer.key));
  if (!Array.isArray(ids) || !isTheAnswer || !request.looksUp || items.length === 0) return undefined;
  const asked = new Set(ids);
  const isById = items.every((item) => isJsonObject(item) && asked.has(item.id ?? null));
  if (!isById || items.length >= asked.size || request.args.has("limit")) return undefined;
  return findingAt(layer, "partial_batch", `Only ${items.length} of ${count(asked.size, "record")} came back`);
}
