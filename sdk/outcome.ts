import { encode } from "./json";
import type { CallOutcome, Failure, Guidance, Json } from "./types";

export type Ending =
  { status: "succeeded"; output: Json } | { status: "failed"; error: Failure } | { status: "rejected"; reason: string };

export function toOutcome(ending: Ending, edited: CallOutcome["edited"], guidance: Guidance[]): CallOutcome {
  const paragraphs = [
    ...(edited ? [`A person changed this call. What ran in its place: ${edited.tool} ${encode(edited.args)}`] : []),
    inWords(ending),
    ...guidance.map(({ text }) => `Guidance from your supervisor: ${text}`),
  ];
  return { ...ending, ...(edited && { edited }), guidance, text: paragraphs.join("\n\n") };
}

function inWords(ending: Ending): string {
  if (ending.status === "rejected") return ending.reason;
  if (ending.status === "failed") return `The call failed: ${ending.error.message}`;
  return typeof ending.output === "string" ? ending.output : encode(ending.output);
}
