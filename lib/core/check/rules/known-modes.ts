import type { Json } from "../../json";
import type { CheckedStep } from "../checked-step";
import { partialBatch } from "./batches";
import { emptyFile, emptyResult, hollowRows } from "./emptiness";
import { errorEnvelope } from "./envelopes";
import type { Finding } from "./finding";
import { allLayers, peel } from "./layers";
import { errorText } from "./messages";
import { notApplied } from "./not-applied";
import { wrongPage } from "./pages";
import { requestOf } from "./request";
import { cutOff } from "./truncation";

const RULES = [errorEnvelope, wrongPage, errorText, notApplied, emptyFile, partialBatch, hollowRows];

/** What the built-in modes hold against an output. Inner layers come first, since they name the cause. */
export function findKnownModes({ tool, args }: CheckedStep, output: Json): Finding[] {
  const request = requestOf(tool, args);
  const top = peel(output, request);
  const layers = allLayers(top);
  const findings = layers.toReversed().flatMap((layer) => RULES.map((rule) => rule(layer, request)));
  // One cut goes through every layer inside it, so the outermost is enough.
  const cut = layers.map((layer) => cutOff(layer, request)).find(Boolean);
  return [cut, ...findings, emptyResult(top, request)].filter((finding) => finding !== undefined);
}
