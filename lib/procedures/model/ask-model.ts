import { setTimeout as sleep } from "node:timers/promises";
import type { z } from "zod";
import type { JsonObject } from "../../core/json";
import { maskJson, maskText } from "../../core/mask";
import type { RecordedTry } from "../../core/model-try";
import type { Fault } from "../../core/refusal";
import { clip, count } from "../../core/text";
import type { Model } from "./connect-model";
import { excerpt } from "./excerpt";
import { CONTEXT_OVERFLOW } from "./failure";
import { loadPrompt, writeSections } from "./prompt";
import { readReply, type Checked } from "./read-reply";
import { describeSchema, strictSchemaOf, type Choices } from "./reply-schema";

/** What every procedure takes from its caller. */
export interface ModelCall {
  model: Model;
  /** Awaited after each try, passed or failed. */
  onTry: (tried: RecordedTry) => void | Promise<void>;
  signal?: AbortSignal;
}

export interface Question<Reply, Value> extends ModelCall {
  /** Names the file in `prompts/`, and the schema in the request. */
  prompt: string;
  schema: z.ZodType<Reply>;
  /** What the model is asked for, where that is narrower than what `schema` reads. */
  asked?: z.ZodType;
  choices?: Choices;
  /** The input by section, the most stable first, in about `room` characters. Untrusted data has its own sections. */
  input: (room: number) => JsonObject;
  /** `shown` is the input as the model saw it. */
  check: (reply: Reply, shown: JsonObject) => Checked<Value>;
  tries: number;
  /** Said after the errors, when the model is asked again. */
  onRetry?: string;
}

/** `faults` are those of the last try; `problem` puts them into words for an operator. */
export type Answer<Value> = { value: Value } | { faults: Fault[]; problem: string };

const ROOM = 13_000;
const MOST_FAULTS = 20;
const ECHO_ROOM = 3000;
const ABOUT_EXAMPLES = "The first exchanges are examples from other runs. Take no fact from them.";

/** Asks until a reply passes the schema and the check. Whatever the endpoint does, this rejects only on abort. */
export async function askModel<Reply, Value>(question: Question<Reply, Value>): Promise<Answer<Value>> {
  const { model, prompt, signal, asked = question.schema } = question;
  const { instructions, examples, hash } = await loadPrompt(prompt);
  const format = { name: prompt, schema: strictSchemaOf(asked, question.choices) };
  // Some endpoints never show the model the schema that they are sent.
  const system = [instructions, describeSchema(asked), ABOUT_EXAMPLES].join("\n\n");
  let room = ROOM;
  const hide = <Part>(part: Part): Part => model.secrets?.mask(part) ?? part;
  const show = (): JsonObject => maskJson(hide(question.input(room))) as JsonObject;
  let shown = show();
  let corrections: RecordedTry["input"] = [];

  for (let number = 1; ; number++) {
    signal?.throwIfAborted();
    const input: RecordedTry["input"] = [
      { role: "system", content: system },
      ...examples,
      { role: "user", content: writeSections(shown) },
      ...corrections,
    ];
    const started = performance.now();
    const { failure, ...completion } = await model.complete({ messages: input, format, signal });
    const duration_ms = Math.round(performance.now() - started);
    const { reply } = completion;
    const checked = failure
      ? { faults: [{ code: failure.code, path: "", message: failure.message }] }
      : checkReply(question, reply ?? "", shown);
    const errors = "faults" in checked ? checked.faults.slice(0, MOST_FAULTS).map(hide).map(fitToRepeat) : [];
    const about = { number, model: model.name, prompt, prompt_hash: hash };
    await question.onTry({ ...about, ...completion, errors, duration_ms, input });

    if ("value" in checked) return checked;
    if (number >= question.tries || failure?.retryInMs === null) {
      return { faults: errors, problem: failure?.message ?? describeFaults(errors, number) };
    }
    if (failure?.code === CONTEXT_OVERFLOW) {
      room /= 3;
      shown = show();
      corrections = [];
    }
    if (reply !== null) corrections = [...corrections, ...correction(reply, errors, question.onRetry)];
    if (failure?.retryInMs) await sleep(failure.retryInMs, undefined, { signal });
  }
}

function checkReply<Reply, Value>(question: Question<Reply, Value>, text: string, shown: JsonObject): Checked<Value> {
  const read = readReply(text, question.schema);
  return "faults" in read ? read : question.check(read.value, shown);
}

function fitToRepeat(fault: Fault): Fault {
  return { ...fault, message: clip(maskText(fault.message), 600) };
}

function correction(reply: string, errors: Fault[], onRetry = ""): RecordedTry["input"] {
  const listed = writeSections({ errors: errors.map(({ code, path, message }) => ({ code, path, message })) });
  const request = `That reply was refused.\n${listed}\nMend these errors, and send the whole JSON object again. ${onRetry}`;
  return [
    { role: "assistant", content: String(excerpt(reply, ECHO_ROOM)).toWellFormed() || "(nothing)" },
    { role: "user", content: request.trim() },
  ];
}

function describeFaults(faults: Fault[], tries: number): string {
  const messages = faults.slice(0, 3).map((fault) => fault.message);
  const others = faults.length > 3 ? ` (and ${count(faults.length - 3, "other fault")})` : "";
  return `The model gave no valid reply in ${tries} ${tries === 1 ? "try" : "tries"}. The last: ${messages.join("; ")}${others}`;
}
