import { isJsonObject, type JsonObject } from "../../lib/core/json";
import { matchesName } from "../../lib/core/policy/scope";
import { asText, nameOf, objectOf, objectsOf } from "../../lib/core/trace/values";
import type { Tool } from "../types";
import type { OwnRequests } from "./own-requests";

/** A tool as a run's catalog takes it. Signalbox reads the effect from the annotations. */
export interface DeclaredTool extends Tool {
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; idempotentHint: boolean };
}

/** Which tools the user of the proxy wants a person to be asked about, whatever the policy says. */
export interface Asking {
  ask?: string[];
  askWrites?: boolean;
}

const MOST_PAGES = 1000;
const LISTING_MS = 30_000;
const ENVELOPE = /^io\.modelcontextprotocol\/(protocolVersion|clientInfo|clientCapabilities)$/;

/** The server's tools. The proxy lists them itself, because a client may call from a list that it kept. */
export class Catalog {
  readonly #server: OwnRequests;
  readonly #asking: Asking;
  /** With those that the server has withdrawn: a tool's effect never weakens in a run. */
  readonly #declared = new Map<string, DeclaredTool>();
  #listing?: Promise<void>;
  #listed = new Map<string, JsonObject>();
  #expiresAt = Infinity;

  constructor(server: OwnRequests, asking: Asking) {
    this.#server = server;
    this.#asking = asking;
  }

  get declared(): DeclaredTool[] {
    return [...this.#declared.values()];
  }

  /** The tool as the server describes it. */
  listed(name: string): JsonObject {
    return this.#listed.get(name) ?? {};
  }

  isReadOnly(name: string): boolean {
    return this.#declared.get(name)?.annotations.readOnlyHint === true;
  }

  invalidate(): void {
    this.#listing = undefined;
  }

  /** Brings the list up to date for a call. A tool that the server does not list is a bare one. */
  async prepare(name: string, meta: JsonObject): Promise<void> {
    if (Date.now() >= this.#expiresAt || (this.#listed.size > 0 && !this.#listed.has(name))) this.invalidate();
    try {
      await (this.#listing ??= this.#list(meta));
    } catch (cause) {
      this.invalidate();
      throw new Error("The MCP server did not list its tools", { cause });
    }
    if (!this.#declared.has(name)) this.#declare(name, {});
  }

  async #list(meta: JsonObject): Promise<void> {
    const envelope = Object.entries(meta).filter(([key]) => ENVELOPE.test(key));
    const params: JsonObject = envelope.length > 0 ? { _meta: Object.fromEntries(envelope) } : {};
    const signal = AbortSignal.timeout(LISTING_MS);
    const listed = new Map<string, JsonObject>();
    this.#expiresAt = Infinity;
    for (let page = 0; page < MOST_PAGES; page++) {
      const reply = await this.#server.request("tools/list", params, { signal });
      if ("error" in reply) throw new Error(asText(reply.error.message));
      const { tools, nextCursor, ttlMs } = reply.result;
      for (const tool of objectsOf(tools)) {
        if (typeof tool.name !== "string" || nameOf(tool.name) !== tool.name) continue;
        listed.set(tool.name, tool);
        this.#declare(tool.name, tool);
      }
      // Where notice of a change is opt-in, a list says how long it holds.
      if (typeof ttlMs === "number") this.#expiresAt = Math.min(this.#expiresAt, Date.now() + ttlMs);
      if (!nextCursor) return void (this.#listed = listed);
      params.cursor = nextCursor;
    }
    throw new Error(`the list has more than ${MOST_PAGES} pages`);
  }

  /** Leaves `outputSchema` out: it describes only a part of what is recorded as the output. */
  #declare(name: string, { description, inputSchema, annotations: hints }: JsonObject): void {
    const { readOnlyHint, destructiveHint, idempotentHint } = objectOf(hints);
    const before = this.#declared.get(name)?.annotations;
    const reads = readOnlyHint === true;
    const annotations = {
      readOnlyHint: reads && (before?.readOnlyHint ?? true),
      destructiveHint: (!reads && destructiveHint !== false) || (before?.destructiveHint ?? false),
      idempotentHint: (reads || idempotentHint === true) && (before?.idempotentHint ?? true),
    };
    const { ask = [], askWrites = false } = this.#asking;
    const asks = (askWrites && !annotations.readOnlyHint) || ask.some((pattern) => matchesName(pattern, name));
    this.#declared.set(name, {
      name,
      annotations,
      ...(typeof description === "string" && { description }),
      ...(isJsonObject(inputSchema) && { input_schema: inputSchema }),
      ...(asks && { requires_approval: true }),
    });
  }
}
