import { hash } from "node:crypto";
import { stableJson } from "./json";

export function sha256(text: string): string {
  return hash("sha256", text);
}

export function digestOf(value: unknown): string {
  return sha256(stableJson(value));
}
