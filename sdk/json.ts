import { isInteger, parse, stringify } from "lossless-json";

// An unsafe integer has 16 digits or more. Other text takes the much faster native path.
const MAY_BE_UNSAFE = /\d{16}/;

export function decode<T>(text: string): T {
  return (MAY_BE_UNSAFE.test(text) ? parse(text, null, toNumber) : JSON.parse(text)) as T;
}

export function encode(value: unknown): string {
  return stringify(value) ?? "null";
}

function toNumber(digits: string): number | bigint {
  const number = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
}
