import { encode } from "./json";
import type { CallOutcome, Failure, Guidance, Json } from "./types";

export type Ending =
  | { status: "succeeded"; output: Json; warning?: string }
  | { status: "failed"; error: Failure }
  | { status: "rejected"; reason: string };

export function toOutcome(ending: Ending, edited: CallOutcome["edited"], guidance: Guidance[]): CallOutcome {
  // A rejection's reason already quotes the note that came with it.
  const untold = guidance.filter(({ text }) => ending.status !== "rejected" || !ending.reason.includes(` ${text}`));
  const paragraphs = [
    ...(edited ? [`A person changed this call. What ran in its place: ${edited.tool} ${encode(edited.args)}`] : []),
    inWords(ending),
    ...(ending.status === "succeeded" && ending.warning ? [ending.warning] : []),
    ...untold.map(guidanceInWords),
  ];
  return { ...ending, ...(edited && { edited }), guidance, text: paragraphs.join("\n\n") };
}

export function guidanceInWords({ step_id, text }: Guidance): string {
  return `Your supervisor says${step_id ? `, about ${step_id}` : ""}: ${text}`;
}

function inWords(ending: Ending): string {
  if (ending.status === "rejected") return ending.reason;
  if (ending.status === "failed") return `The call failed: ${ending.error.message}`;
  return typeof ending.output === "string" ? ending.output : encode(ending.output);
}
