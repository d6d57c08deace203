import type { Tool } from "ai";
import { encode } from "../json";
import { isRecord } from "./arguments";

// Notes travel inside the output, because a chat stores outputs and builds the model's history from them again.

type ToModelOutput = NonNullable<Tool["toModelOutput"]>;

/** The output with Signalbox's notes, in its own shape where that has room for them. */
export function withNotes(output: unknown, notes: string, isOwnShape: boolean): unknown {
  if (notes === "") return output;
  if (isOwnShape && typeof output === "string") return `${output}\n\n${notes}`;
  return {
    ...(isOwnShape && isRecord(output) ? output : { signalbox_output: output ?? null }),
    signalbox_notes: notes,
  };
}

/** A tool's own `toModelOutput` knows nothing of notes, and would drop them. */
export function showingNotes(toModelOutput: ToModelOutput): ToModelOutput {
  return async (result) => {
    if (!isRecord(result.output) || typeof result.output.signalbox_notes !== "string") return toModelOutput(result);
    const { signalbox_notes: notes, ...output } = result.output;
    if ("signalbox_output" in output) return { type: "text", value: encode(result.output) };
    const shown = await toModelOutput({ ...result, output });
    if (shown.type === "content") return { ...shown, value: [...shown.value, { type: "text", text: notes }] };
    const own = "value" in shown ? shown.value : shown.reason;
    return { type: "text", value: `${typeof own === "string" ? own : encode(own)}\n\n${notes}` };
  };
}
