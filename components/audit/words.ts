import { isJsonObject, stringifyJson, type Json } from "@/lib/core/json";
import type { Rules } from "@/lib/core/policy/rules";
import { count, listOf } from "@/lib/core/text";
import type { Entry } from "./entry";

/** The words that went with an event: what was typed, noted, asked or reported. */
export function wordsOf({ event, content }: Entry): string[] {
  if (!isJsonObject(content)) return [];
  if (event.type === "policy.changed") return rulesIn(content as Partial<Rules>);
  const { instruction, answer, note, notes, question, problem, summary, text, reason, error } = content;
  const said = [instruction, answerIn(answer), note, notes, question, problem, summary, text, reason];
  const words = [...said, content.lessons_from_dead_end, isJsonObject(error) ? error.message : null];
  return [...new Set(words.filter((each) => typeof each === "string").filter((each) => each.trim() !== ""))];
}

function answerIn(answer: Json | undefined): Json | undefined {
  if (typeof answer === "boolean") return answer ? "Yes" : "No";
  return answer === null || answer === undefined || typeof answer === "string" ? answer : stringifyJson(answer);
}

/** An event from before the policy had rules has none to tell of. */
function rulesIn({
  approval_rules,
  tool_effects = [],
  queues = [],
  routing_rules = [],
  deadlines = {},
}: Partial<Rules>): string[] {
  if (!approval_rules) return [];
  const named = approval_rules.map(({ name }) => `“${name}”`);
  const parts = [
    named.length > 0 ? `${count(named.length, "approval rule")} (${listOf(named, 3)})` : "no approval rules",
    tool_effects.length > 0 && `${count(tool_effects.length, "rule")} on what tools do`,
    queues.length > 0 && count(queues.length, "named queue"),
    routing_rules.length > 0 && count(routing_rules.length, "routing rule"),
    Object.keys(deadlines).length > 0 && count(Object.keys(deadlines).length, "deadline"),
  ];
  return [`It now has ${listOf(parts.filter((part) => part !== false))}.`];
}
