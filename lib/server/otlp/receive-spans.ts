import { count } from "../../core/text";
import { sortBatch } from "../../core/trace/otlp-batch";
import type { Context } from "../http/route";
import type { Upload } from "../http/upload";
import { keepSpans } from "./pending-spans";
import { type ExportAnswer, otlpResponse, readSpans, refuseUnknownForm } from "./wire";

/** Answers only once the spans are in the database, where any replica finds them. */
export async function receiveSpans(context: Context, request: Request, upload: Upload): Promise<Response> {
  try {
    return refuseUnknownForm(request) ?? otlpResponse(request, 200, await receive(context, request, upload));
  } finally {
    await upload.file.close();
  }
}

async function receive(
  { database, settings, actor }: Context,
  request: Request,
  upload: Upload,
): Promise<ExportAnswer> {
  const { spans, rooted, rejected } = sortBatch(await readSpans(request, upload, settings.limits));
  await keepSpans(database, actor.id, spans, rooted);
  if (rejected === 0) return {};
  const errorMessage = `${count(rejected, "span")} had no valid trace id of 16 bytes, span id of 8 bytes, or start time.`;
  return { partialSuccess: { rejectedSpans: String(rejected), errorMessage } };
}
