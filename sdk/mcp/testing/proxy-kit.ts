import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import type { EscalationView } from "../../../lib/contract/escalations";
import type { RunView } from "../../../lib/contract/runs";
import { packageRoot } from "../../../lib/package-root";
import type { TestServer } from "../../../test/support/server";
import { linesOf } from "../messages";
import { escalationOf, eventually } from "../../testing/people";

const BIN = join(packageRoot, "bin", "signalbox.js");

/** The proxies of one test, and what they leave in Signalbox. */
export class Scene {
  readonly env: Record<string, string>;
  readonly #server: TestServer;
  readonly #label = `test=${randomUUID()}`;

  constructor(server: TestServer, env: Record<string, string> = {}) {
    this.#server = server;
    this.env = { PATH: process.env.PATH ?? "", SIGNALBOX_URL: server.url, SIGNALBOX_KEY: server.agent.token, ...env };
  }

  /** The official client, on a proxy with these arguments. */
  async connect(args: string[], options: ClientOptions = {}): Promise<Client> {
    const client = new Client({ name: "test", version: "1" }, options);
    const command = { command: process.execPath, args: this.#command(args), env: this.env, cwd: tmpdir() };
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport(command));
    return client;
  }

  /** A proxy to which the test writes lines itself. */
  start(args: string[], cwd = tmpdir()): RawProxy {
    const child = spawn(process.execPath, this.#command(args), { env: this.env as NodeJS.ProcessEnv, cwd });
    const ended = once(child, "close").then(([code]) => code as number | null);
    onTestFinished(async () => void (child.kill("SIGKILL"), await ended));
    const lines = linesOf(child.stdout);
    return {
      ended,
      say: (text) => void child.stdin.write(`${text}\n`),
      hear: async () => (await lines.next()).value?.text ?? "",
      kill: () => (child.kill("SIGKILL"), ended),
    };
  }

  /** Oldest first. */
  async runs(): Promise<RunView[]> {
    const { operator } = this.#server;
    const { body } = await operator.get<{ data: RunView[] }>(`/runs?label=${this.#label}`);
    return Promise.all(body.data.toReversed().map(async ({ id }) => (await operator.get<RunView>(`/runs/${id}`)).body));
  }

  /** The latest run, once there is one. */
  run(): Promise<RunView> {
    return eventually(async () => (await this.runs()).at(-1) ?? expect.fail("The proxy has opened no run"));
  }

  async escalation(): Promise<EscalationView> {
    return escalationOf(this.#server, (await this.run()).id);
  }

  #command(args: string[]): string[] {
    return [BIN, "mcp", "--label", this.#label, ...args];
  }
}

export interface RawProxy {
  ended: Promise<number | null>;
  say(text: string): void;
  hear(): Promise<string>;
  kill(): Promise<unknown>;
}

/** The arguments for a server whose standard input and output lead back into the test, as a socket. */
export async function serverInTest(serve: (socket: Socket) => unknown): Promise<string[]> {
  const listener = createServer({ noDelay: true }, (socket) => serve(socket.on("error", () => {})));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listener.close());
  const relay = `const s = net.connect({ port: ${(listener.address() as AddressInfo).port}, host: "127.0.0.1", noDelay: true });
    process.stdin.pipe(s).on("close", () => process.exit(3)).pipe(process.stdout);`;
  return ["--", process.execPath, "-e", relay];
}

export function textOf({ content }: { content?: unknown }): string {
  return (content as { text: string }[]).map(({ text }) => text).join("\n");
}
