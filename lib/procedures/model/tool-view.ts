import type { Json, JsonObject } from "../../core/json";
import type { Secrets } from "../../core/mask/secrets";
import type { Tool } from "../../core/plan/tool";
import type { Run } from "../../core/run/state";
import { saysTheSame } from "../../core/sentence/words";
import { cutMark, excerpt, takeWhileFitting, withoutBlanks } from "./excerpt";
import { signatureOf } from "./signature";

type ToolView = (tool: Tool, room: number, secrets?: Secrets) => JsonObject;

/** The agent of an open run may call a tool that it never declared. */
export function toolChoices({ head, catalog }: Run): string[] | undefined {
  return head.open || catalog.present.length === 0 ? undefined : catalog.present.map(({ name }) => name);
}

/** Tools in the given view while that fits, and then by name alone. They keep one order, for the endpoint's cache. */
export function viewTools(ranked: Tool[], room: number, view: ToolView, secrets?: Secrets): Json[] {
  const described = takeWhileFitting(ranked, room * 0.8, (tool) => view(tool, room / 4, secrets));
  const named = takeWhileFitting(ranked.slice(described.length), room * 0.2, (tool) => tool.name);
  const shown = [...described, ...named].sort(([left], [right]) => (left.name < right.name ? -1 : 1));
  const hidden = ranked.length - shown.length;
  return [...shown.map(([, each]) => each), ...(hidden > 0 ? [cutMark(hidden, "tools")] : [])];
}

export function inDetail(tool: Tool, room: number, secrets?: Secrets): JsonObject {
  const { name, description = "" } = tool;
  return withoutBlanks({
    ...inBrief(tool, room, secrets),
    description: description === "" || saysTheSame(description, name) ? null : excerpt(description, room / 4),
    takes: signatureIn(room, tool, secrets, `${name} ${description}`),
  });
}

/** With the first sentence of its description, and no notes on its arguments. */
export function inBrief(tool: Tool, room: number, secrets?: Secrets): JsonObject {
  const { name, effect, description = "", compensate_with, requires_approval } = tool;
  const [opening = ""] = description.split(/(?<=\.)\s/, 1);
  return withoutBlanks({
    name,
    effect,
    description: opening === "" || saysTheSame(opening, name) ? null : excerpt(opening, room / 8),
    compensate_with,
    requires_approval,
    takes: signatureIn(room / 2, tool, secrets),
  });
}

function signatureIn(room: number, { name, input_schema = {} }: Tool, secrets?: Secrets, notesBeyond?: string): Json {
  const signature = signatureOf(input_schema, { notesBeyond, isSecretField: secrets?.namesOf(name) });
  return signature === "any" || signature === "object" ? null : excerpt(signature, room);
}
