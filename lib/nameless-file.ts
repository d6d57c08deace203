import { randomUUID } from "node:crypto";
import { open, unlink, type FileHandle } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A temporary file that has no name, so that it is gone however the process ends. */
export async function openNamelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `signalbox-${randomUUID()}`);
  const file = await open(path, "ax+", 0o600);
  await unlink(path);
  return file;
}
