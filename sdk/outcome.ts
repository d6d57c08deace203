import { encode } from "./json";
import type { CallOutcome, Failure, Guidance, Json } from "./types";

export type Ending =
  | { status: "succeeded"; output: Json; warning?: string }
  | { status: "failed"; error: Failure }
  | { status: "rejected"; reason: string }
  | { status: "expired"; reason: string };

export function toOutcome(ending: Ending, edited: CallOutcome["edited"], guidance: Guidance[]): CallOutcome {
  const paragraphs = [...editInWords(edited), inWords(ending), ...remarks(ending, guidance)];
  return { ...ending, ...(edited && { edited }), guidance, text: paragraphs.join("\n\n") };
}

/** All of an outcome's `text` but how the call ended, for a result that must keep its own shape. */
export function notesOn(outcome: CallOutcome): string {
  return [...editInWords(outcome.edited), ...remarks(outcome, outcome.guidance)].join("\n\n");
}

function editInWords(edited: CallOutcome["edited"]): string[] {
  return edited ? [`A person changed this call. What ran in its place: ${edited.tool} ${encode(edited.args)}`] : [];
}

function remarks(ending: Ending, guidance: Guidance[]): string[] {
  // A rejection's reason already quotes the note that came with it.
  const untold = guidance.filter(({ text }) => !("reason" in ending && ending.reason.includes(` ${text}`)));
  return [...(ending.status === "succeeded" && ending.warning ? [ending.warning] : []), ...untold.map(guidanceInWords)];
}

export function guidanceInWords({ step_id, text }: Guidance): string {
  return `Your supervisor says${step_id ? `, about ${step_id}` : ""}: ${text}`;
}

function inWords(ending: Ending): string {
  if ("reason" in ending) return ending.reason;
  if (ending.status === "failed") return `The call failed: ${ending.error.message}`;
  return typeof ending.output === "string" ? ending.output : encode(ending.output);
}
