import { setTimeout as sleep } from "node:timers/promises";
import { nestsDeeperThan, parseJson, type Json } from "../../core/json";
import { Refusal } from "../../core/refusal";
import { count } from "../../core/text";
import type { Settings } from "../settings";

const DISCARD_MS = 2000;
const utf8 = new TextDecoder("utf-8", { fatal: true });

export async function readBody(request: Request, limits: Settings["limits"]): Promise<Json> {
  const bytes = await readBytes(request, limits.bodyBytes);
  if (bytes.length === 0) return {};
  const { text, value } = decode(bytes);
  // The exact parser recurses, so depth is checked on the result of the native one.
  if (nestsDeeperThan(value, limits.nesting)) {
    throw new Refusal("invalid", "too_deep", `The body nests deeper than the limit of ${limits.nesting} levels.`);
  }
  return parseJson(text);
}

function decode(bytes: Uint8Array): { text: string; value: unknown } {
  try {
    const text = utf8.decode(bytes);
    return { text, value: JSON.parse(text) };
  } catch (error) {
    throw new Refusal("malformed", "invalid_json", `The body is not JSON in UTF-8: ${(error as Error).message}`);
  }
}

async function readBytes(request: Request, limit: number): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  if (declared !== null && Number(declared) <= limit) return new Uint8Array(await request.arrayBuffer());
  const reader = request.body?.getReader();
  if (!reader) return new Uint8Array();

  if (declared === null) {
    const chunks: Uint8Array[] = [];
    for (let size = 0; size <= limit;) {
      const { done, value } = await reader.read();
      if (done) return Buffer.concat(chunks);
      chunks.push(value);
      size += value.length;
    }
  }
  return refuseAsTooLarge(reader, declared, limit);
}

export async function refuseAsTooLarge(
  reader: ReadableStreamDefaultReader,
  declared: string | null,
  limit: number,
): Promise<never> {
  // Many clients read no answer until they have sent everything, and would see only a broken connection.
  await Promise.race([discard(reader), sleep(DISCARD_MS, undefined, { ref: false })]);
  const found = declared === null ? "" : ` of ${count(Number(declared), "byte")}`;
  const mebibytes = Number((limit / 2 ** 20).toPrecision(3));
  const message = `The body${found} is over the limit of ${count(limit, "byte")} (${mebibytes} MiB).`;
  throw new Refusal("too_large", "body_too_large", message);
}

async function discard(reader: ReadableStreamDefaultReader): Promise<void> {
  while (!(await reader.read()).done);
}
