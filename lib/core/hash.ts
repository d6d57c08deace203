import { createHash } from "node:crypto";
import { stableJson } from "./json";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export function digestOf(value: unknown): string {
  return sha256(stableJson(value));
}
