import OpenAI, { APIConnectionTimeoutError, APIError } from "openai";
import { z } from "zod";
import { MASK, maskText } from "../../core/mask";
import type { Secrets } from "../../core/mask/secrets";
import type { RecordedTry } from "../../core/model-try";
import { clip } from "../../core/text";
import { failureOf, notACompletion, timedOut, type Failure } from "./failure";

export interface ModelSettings {
  name: string;
  baseUrl?: string;
  /** Unset for an endpoint that needs none. */
  apiKey?: string;
  /** For one try, from the request to the reply's last byte. */
  timeoutMs: number;
}

export interface ModelRequest {
  messages: RecordedTry["input"];
  /** What the reply must fit, where the endpoint can enforce it. */
  format?: { name: string; schema: Record<string, unknown> };
  signal?: AbortSignal;
}

export interface Completion extends Pick<RecordedTry, "reply" | "input_tokens" | "output_tokens"> {
  failure: Failure | null;
}

export interface Model {
  name: string;
  /** What it must not be shown of the run that it is asked about, beyond the secrets that any run can hold. */
  secrets?: Secrets;
  /** Rejects only when the signal aborts. */
  complete(request: ModelRequest): Promise<Completion>;
}

const OPTIONAL_FIELDS = ["temperature", "response_format"] as const;
type OptionalField = (typeof OPTIONAL_FIELDS)[number];

/** How endpoints speak of a field that they do not take. Local servers do so with a 500 or a 501, too. */
const REFUSAL_OF: Record<OptionalField, RegExp> = {
  temperature: /temperature/,
  response_format: /response[_ ]format|json[_ ]?schema|structured[_ ]output|grammar/i,
};
const REFUSING_STATUSES = [400, 422, 500, 501];

/** After this long with no headers, Node's own `fetch` gives up. A model on a CPU can take longer. */
const PATIENCE_OF_FETCH_MS = 300_000;

/** Any endpoint that speaks Chat Completions. Nothing is sent until it is asked. */
export function connectModel({ name, baseUrl, apiKey, timeoutMs }: ModelSettings): Model {
  const client = new OpenAI({
    baseURL: baseUrl,
    // The package insists on a key, but lets its header be left out.
    apiKey: apiKey || "none",
    defaultHeaders: apiKey ? undefined : { Authorization: null },
    maxRetries: 0,
    timeout: timeoutMs,
    logLevel: "off",
    fetch: timeoutMs > PATIENCE_OF_FETCH_MS ? patientFetch : undefined,
  });
  const refused = new Set<OptionalField>();
  const keyParts = apiKey?.match(/\S+/g) ?? [];
  const redact = (text: string): string => maskText(keyParts.reduce((rest, part) => rest.replaceAll(part, MASK), text));

  async function send(request: ModelRequest, signal: AbortSignal): Promise<unknown> {
    const { messages, format } = request;
    const sent = OPTIONAL_FIELDS.filter((field) => !refused.has(field));
    const response_format = format && ({ type: "json_schema", json_schema: { ...format, strict: true } } as const);
    try {
      return await client.chat.completions.create(
        {
          model: name,
          messages,
          ...(sent.includes("temperature") && { temperature: 0 }),
          ...(sent.includes("response_format") && { response_format }),
        },
        { signal },
      );
    } catch (error) {
      const field = sent.find((candidate) => isRefusalOf(error, candidate));
      if (!field) throw error;
      refused.add(field);
      return send(request, signal);
    }
  }

  return {
    name,
    async complete(request) {
      // The package's own timeout ends with the headers, and would let a stalled body wait for ever.
      const deadline = AbortSignal.timeout(timeoutMs);
      try {
        const signal = request.signal ? AbortSignal.any([request.signal, deadline]) : deadline;
        return readCompletion(await send(request, signal), redact);
      } catch (error) {
        request.signal?.throwIfAborted();
        const isLate = deadline.aborted || error instanceof APIConnectionTimeoutError;
        return withoutReply(isLate ? timedOut(timeoutMs) : failureOf(error, name, redact));
      }
    },
  };
}

async function patientFetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const { Agent, fetch } = await import("undici");
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, pipelining: 0 });
  return (await fetch(String(url), { ...(init as object), dispatcher })) as unknown as Response;
}

function isRefusalOf(error: unknown, field: OptionalField): boolean {
  if (!(error instanceof APIError) || !REFUSING_STATUSES.includes(error.status as number)) return false;
  return error.param === field || REFUSAL_OF[field].test(error.message);
}

const tokens = z.int().nullable().catch(null);
const completionSchema = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }),
    }),
  ),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullable().catch(null),
});

function readCompletion(body: unknown, redact: (text: string) => string): Completion {
  const { choices, usage } = completionSchema.safeParse(body).data ?? {};
  if (!choices?.[0]) return withoutReply(notACompletion());
  const { finish_reason, message } = choices[0];
  let failure: Failure | null = null;
  if (message.refusal || finish_reason === "content_filter") {
    const why = message.refusal ? clip(redact(message.refusal), 300) : "a content filter stopped it";
    const advice = "Put it in other words, or act on the graph.";
    failure = { code: "model_refused", message: `The model declined to answer (${why}). ${advice}`, retryInMs: 0 };
  } else if (finish_reason === "length") {
    const advice = "Ask for less at once, or raise the endpoint's limit on output.";
    failure = { code: "model_cut_off", message: `The reply was cut off before its end. ${advice}`, retryInMs: 0 };
  }
  return {
    reply: message.content ?? message.refusal ?? "",
    input_tokens: usage?.prompt_tokens ?? null,
    output_tokens: usage?.completion_tokens ?? null,
    failure,
  };
}

function withoutReply(failure: Failure): Completion {
  return { reply: null, input_tokens: null, output_tokens: null, failure };
}
