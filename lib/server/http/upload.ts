import { createHash } from "node:crypto";
import type { FileHandle } from "node:fs/promises";
import { z } from "zod";
import { openNamelessFile } from "../../nameless-file";
import { refuseAsTooLarge } from "./read-body";

export interface Upload {
  file: FileHandle;
  size: number;
  sha256: string;
}

/** As a route's `body`: a file as it is. A handler that answers with a stream closes the file; otherwise the kit does. */
export const uploadBody = z.custom<Upload>().meta({ description: "A file, as it is" });

/** Takes the whole body to disk first, so that one over the limit changes nothing and a repeated one is recognised. */
export async function readUpload(request: Request, limit: number): Promise<Upload> {
  const reader = (request.body ?? new Blob().stream()).getReader();
  const declared = request.headers.get("content-length");
  if (Number(declared) > limit) return refuseAsTooLarge(reader, declared, limit);
  const file = await openNamelessFile();
  const hash = createHash("sha256");
  try {
    for (let size = 0; size <= limit;) {
      const { done, value } = await reader.read();
      if (done) return { file, size, sha256: hash.digest("hex") };
      await file.appendFile(value);
      hash.update(value);
      size += value.length;
    }
    return await refuseAsTooLarge(reader, null, limit);
  } catch (error) {
    await file.close();
    throw error;
  }
}
