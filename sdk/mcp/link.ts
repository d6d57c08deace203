import type { JsonObject } from "../../lib/core/json";
import type { Line } from "./messages";

/** A transport to the MCP server. The official ones parse and rewrite each message, and round big integers. */
export interface Link {
  /** The server's name until it gives one. It holds no argument or path, since those may be secret. */
  readonly name: string;
  /** Resolves with an exit code if the server ends. */
  readonly ended: Promise<number>;
  /** Rejects if the message may not have arrived, or if its answer is lost. A tool call comes with its tool's schema. */
  send(line: Line, inputSchema?: JsonObject): Promise<void>;
  close(): Promise<void>;
}
