import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** How other commands reach the server that runs on a data folder. */
interface ServerFile {
  pid: number;
  url: string;
  ownerToken: string;
}

const fileIn = (dataDir: string): string => join(dataDir, "server.json");

export function writeServerFile(dataDir: string, { url, ownerToken }: Omit<ServerFile, "pid">): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const draft = `${fileIn(dataDir)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify({ pid: process.pid, url, ownerToken } satisfies ServerFile), { mode: 0o600 });
  renameSync(draft, fileIn(dataDir));
}

export function removeServerFile(dataDir: string): void {
  if (readServerFile(dataDir)?.pid === process.pid) rmSync(fileIn(dataDir));
}

/** Null if there is none, or if it was left by a server that was killed. */
export function readServerFile(dataDir: string): ServerFile | null {
  try {
    const server = JSON.parse(readFileSync(fileIn(dataDir), "utf8")) as ServerFile;
    process.kill(server.pid, 0);
    return server;
  } catch {
    return null;
  }
}
