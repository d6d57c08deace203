import { celEnv, celFunc, CelScalar, celType, listType, parse, plan, type CelValue } from "@bufbuild/cel";

const { BOOL, DYN } = CelScalar;
const NUMBERS = ["int", "uint", "double"];
const standardEquality = plan(celEnv(), parse("left == right"));

/**
 * To CEL, `"600" == 600` is simply false, and so is `type == 'wire'` with no such argument, since `type` also names a
 * type. A tool may well read "600" as 600, so here these cannot be evaluated, as with `<` and `>`.
 */
export const strictEquality = [
  celFunc("_==_", [DYN, DYN], BOOL, (left, right) => isAmong(left, [right])),
  celFunc("_!=_", [DYN, DYN], BOOL, (left, right) => !isAmong(left, [right])),
  celFunc("@in", [DYN, listType(DYN)], BOOL, (value, list) => isAmong(value, [...list])),
];

/** Null can be compared with anything. */
function isAmong(left: CelValue, candidates: CelValue[]): boolean {
  const kinds = candidates.filter((candidate) => candidate !== null).map(kindOf);
  if (left !== null && kinds.length > 0 && !kinds.includes(kindOf(left))) {
    throw new Error(`A ${kindOf(left)} is compared with a ${kinds[0]}`);
  }
  return candidates.some((right) => standardEquality({ left, right }) === true);
}

function kindOf(value: CelValue): string {
  const { name } = celType(value);
  return NUMBERS.includes(name) ? "number" : name;
}
