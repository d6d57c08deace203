import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { z } from "zod";
import type { Problem } from "../../contract/common";
import { isJsonObject, type JsonObject } from "../../core/json";
import { Refusal } from "../../core/refusal";
import { count } from "../../core/text";
import { readBody } from "../http/read-body";
import { jsonResponse, problemResponse } from "../http/responses";
import type { Upload } from "../http/upload";
import type { Settings } from "../settings";
import { decodeRequest, encodeMessage, spansOf } from "./protobuf";

const PROTOBUF = "application/x-protobuf";
export const MEDIA_TYPES = ["application/json", PROTOBUF];

export const exportAnswerSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});
export type ExportAnswer = z.infer<typeof exportAnswerSchema>;

/** The answer to a request in a form that OTLP does not have, or null. */
export function refuseUnknownForm(request: Request): Response | null {
  if (MEDIA_TYPES.includes(mediaTypeOf(request)) && ["identity", "gzip"].includes(encodingOf(request))) return null;
  return problemResponse(415, "unsupported_media_type", `Send ${MEDIA_TYPES.join(" or ")}, as it is or with gzip.`);
}

export async function readSpans(request: Request, upload: Upload, limits: Settings["limits"]): Promise<JsonObject[]> {
  if (upload.size > limits.bodyBytes) throw tooLarge(limits.bodyBytes);
  const sent = Buffer.alloc(upload.size);
  await upload.file.read(sent, { position: 0 });
  const body = encodingOf(request) === "gzip" ? await unzip(sent, limits.bodyBytes) : sent;
  if (mediaTypeOf(request) === PROTOBUF) {
    try {
      return spansOf(decodeRequest(body));
    } catch (error) {
      throw malformed(`The body is not an OTLP export of traces in protobuf: ${(error as Error).message}`);
    }
  }
  const value = await readBody(new Request(request.url, { method: "POST", body }), limits);
  const isExport = isJsonObject(value) && (Array.isArray(value.resourceSpans) || Object.keys(value).length === 0);
  if (!isExport) throw malformed("The body is not an OTLP export of traces: it has no list `resourceSpans`.");
  return spansOf(value);
}

/** In the request's own form. */
export function otlpResponse(request: Request, status: number, answer: ExportAnswer | { message: string }): Response {
  if (mediaTypeOf(request) !== PROTOBUF) return jsonResponse(status, answer);
  const body = encodeMessage("message" in answer ? "Status" : "Response", answer);
  return new Response(body, { status, headers: { "content-type": PROTOBUF } });
}

/** OTLP gives every error as a `Status` message, and has 400 for all bad data. */
export async function withOtlpErrors(request: Request, response: Response): Promise<Response> {
  if (response.ok || request.method === "HEAD") return response;
  const { status, detail } = (await response.json()) as Problem;
  const converted = otlpResponse(request, status === 422 ? 400 : status, { message: detail });
  for (const [name, value] of response.headers) if (name !== "content-type") converted.headers.set(name, value);
  return converted;
}

async function unzip(bytes: Buffer, limit: number): Promise<Buffer<ArrayBuffer>> {
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: limit });
  } catch (error) {
    if (error instanceof RangeError) throw tooLarge(limit);
    throw malformed(`The body is not gzip: ${(error as Error).message}`);
  }
}

function mediaTypeOf({ headers }: Request): string {
  return (headers.get("content-type") ?? "").replace(/;.*/, "").trim().toLowerCase();
}

function encodingOf({ headers }: Request): string {
  return headers.get("content-encoding")?.toLowerCase() ?? "identity";
}

function tooLarge(limit: number): Refusal {
  const message = `Uncompressed, the batch is over the limit of ${count(limit, "byte")}. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE.`;
  return new Refusal("too_large", "body_too_large", message);
}

function malformed(message: string): Refusal {
  return new Refusal("malformed", "invalid_export", message);
}
