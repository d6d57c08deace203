import { createHash } from "node:crypto";
import type { Plan } from "../sdk";

const LEASE_S = 3;

/** The steps that change something, and so must not run twice. */
export const SIDE_EFFECTS = ["reserve", "pay"];
export const GATED = "pay";
/** Its tool sometimes fails for good, which takes a patch to mend. */
export const FRAIL = "notify";

export const TOOLS = [
  { name: "look", effect: "read" },
  { name: "reserve", effect: "write" },
  { name: "pay", effect: "financial" },
  { name: "notify", effect: "read" },
] satisfies Plan["tools"];

export const STEPS = [
  { id: "look", success_criteria: "It found the order" },
  { id: "reserve" },
  { id: "pay", requires_approval: true, depends_on: ["look", "reserve"] },
  { id: "notify", depends_on: ["pay"] },
].map((step) => ({ ...step, tool: step.id, args: {}, lease_s: LEASE_S }));

/** From 0 up to 1, and the same for the same words. */
export function chance(...words: (string | number)[]): number {
  return createHash("sha256").update(words.join()).digest().readUInt32BE() / 2 ** 32;
}
