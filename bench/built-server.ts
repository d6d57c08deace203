import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { packageRoot } from "../lib/package-root";

export type Post = <Answer>(path: string, body?: object) => Promise<Answer>;

export interface BuiltServer {
  url: string;
  pid: number;
  databaseUrl: string;
  agentKey: string;
  agent: Post;
  operator: Post;
  reviewer: Post;
  stop(): Promise<void>;
}

const BIN = join(packageRoot, "bin", "signalbox.js");

/** `signalbox serve` in a process of its own, on a new database of the given PostgreSQL. */
export async function startBuiltServer(postgresUrl: string): Promise<BuiltServer> {
  const name = `signalbox_bench_${randomUUID().replaceAll("-", "")}`;
  const admin = new pg.Pool({ connectionString: postgresUrl });
  await admin.query(`CREATE DATABASE ${name}`);
  const cwd = await mkdtemp(join(tmpdir(), "signalbox-bench-"));
  const DATABASE_URL = Object.assign(new URL(postgresUrl), { pathname: name }).href;
  const options = { cwd, env: { DATABASE_URL, NODE_ENV: "production" as const } };

  const server = spawn(process.execPath, [BIN, "serve", "--port", "0"], {
    ...options,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [printed] = (await once(server.stdout, "data")) as [Buffer];
  const url = /http:\/\/[\d.]+:\d+/.exec(printed.toString())?.[0] ?? "";

  async function issue(...args: string[]): Promise<string> {
    const { stdout } = await promisify(execFile)(process.execPath, [BIN, ...args], options);
    return stdout.trim().split("\n").at(-1) ?? "";
  }

  function client(token: string): Post {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    return async (path, body = {}) => {
      const response = await fetch(`${url}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
      return response.json() as never;
    };
  }

  const agentKey = await issue("agent", "add", "bench");
  return {
    url,
    pid: server.pid ?? NaN,
    databaseUrl: DATABASE_URL,
    agentKey,
    agent: client(agentKey),
    operator: client(await issue("user", "add", "operator@example.com", "--role", "operator", "--token")),
    reviewer: client(await issue("user", "add", "reviewer@example.com", "--role", "reviewer", "--token")),
    async stop() {
      server.kill();
      await once(server, "close");
      await admin.query(`DROP DATABASE ${name} WITH (FORCE)`);
      await admin.end();
      await rm(cwd, { recursive: true });
    },
  };
}
