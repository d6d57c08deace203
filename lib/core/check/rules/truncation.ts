import { isJsonObject } from "../../json";
import type { Finding } from "./finding";
import { findingAt, findingIn, proseOf, type Field, type Layer } from "./layers";
import { anyOf } from "./messages";
import type { Request } from "./request";
import { isHtml } from "./visible-text";
import { isEmpty, setOf } from "./vocabulary";

const CUT_MARK = anyOf(
  /[[(<] ?(?:\.{3} ?|…)?(?:[\w,]{1,12} ){0,4}(?:truncated|cut off)\b[^\n]{0,150}[\])>.]$/,
  /(?:\.{3}|…) ?truncated\.{0,3}$|(?<=^|[\n>])(?:output|content|response|results?) (?:was |has been )?truncated\b[^\n]{0,150}$/,
);
const CUT_FLAGS = setOf("truncated istruncated wastruncated incomplete incompleteresults partial ispartial");
const STOP_REASONS = setOf("finishreason stopreason donereason");
const ASKS_FOR_A_PART = /^(?:max(?:length|chars|characters|bytes|lines|results)|limit|head|tail|length|range)$/;
const NEXT_PAGE = /^next|cursor|continuation/;
const TAIL = 300;

/** A document that ends before its end. A page of results, or a part that was asked for, is whole. */
export function cutOff(layer: Layer, request: Request): Finding | undefined {
  const flag = layer.quoted ? undefined : layer.fields.find((field) => saysCut(field, layer));
  const tail = typeof layer.value === "string" ? layer.value.trimEnd().slice(-TAIL) : "";
  const prose = proseOf(layer, request);
  const mark = prose === undefined ? undefined : CUT_MARK.exec(tail)?.[0];
  const endsInsideMarkup = prose !== undefined && /^<[!?h]/i.test(prose) && isUnclosed(prose, tail);
  if (!flag && !mark && !layer.cut && !endsInsideMarkup) return undefined;

  if (!layer.cut && [...request.args.keys()].some((name) => ASKS_FOR_A_PART.test(name))) return undefined;
  if (flag) {
    const isPaged = layer.fields.some(({ name, value }) => NEXT_PAGE.test(name) && !isEmpty(value));
    return isPaged ? undefined : findingIn(layer, flag, "truncated", `"${flag.key}" says that this is not the whole`);
  }
  if (mark) return findingAt(layer, "truncated", "The text says that it was cut", mark);
  return findingAt(
    layer,
    "truncated",
    "The text ends in the middle of a document",
    tail.slice(-60).replace(/^[\udc00-\udfff]/, ""),
  );
}

function saysCut({ name, value }: Field, layer: Layer): boolean {
  if (CUT_FLAGS.has(name)) return value === true && !(layer.identified && layer.facts.length > 2);
  // A language model's answer keeps its reason for stopping at the top, or in its first choice.
  const [choice] = Array.isArray(value) && /^(?:choices|candidates)$/.test(name) ? value : [];
  const reason = isJsonObject(choice) ? (choice.finish_reason ?? choice.finishReason) : STOP_REASONS.has(name) && value;
  return typeof reason === "string" && /^(?:length|max_tokens)$/i.test(reason);
}

function isUnclosed(markup: string, tail: string): boolean {
  const isDocument = /^<\?xml /.test(markup) || (isHtml(markup) && !/^<h1/i.test(markup));
  return isDocument && !tail.endsWith(">") && !/<\/html>/i.test(tail);
}
