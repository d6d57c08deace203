import { Command, InvalidArgumentError } from "commander";
import { SignalboxError } from "../errors";
import type { ProxyOptions } from "./run-proxy";

type Pair = [string, string];

interface Flags extends Pick<ProxyOptions, "ask" | "askWrites" | "wait"> {
  url?: URL;
  header?: Pair[];
  label?: Pair[];
}

// The official clients give a request up after 60 s.
const DEFAULT_WAIT_S = 45;
const LONGEST_WAIT_S = 7 * 86_400;

/** `signalbox mcp`. */
export function mcpCommand(): Command {
  // Taken now, so that what the command line goes on to read from a `.env` does not reach the server.
  const env = { ...process.env };
  return new Command("mcp")
    .description("Stand in front of an MCP server, and supervise its tools. Reads SIGNALBOX_URL and SIGNALBOX_KEY")
    .usage("[options] -- <command...>")
    .argument("[command...]", "the command that starts the server")
    .option("--url <url>", "the server's streamable HTTP address, in place of a command", parseUrl)
    .option("--header <header>", "`Name: value` for --url, where ${NAME} reads a variable; repeatable", addHeader)
    .option("--ask <tool>", "ask a person before each call of this tool, where * matches any text; repeatable", addTool)
    .option("--ask-writes", "ask a person before each call of a tool that is not read-only")
    .option("--label <key=value>", "a label for the run, which policy can match; repeatable", addLabel)
    .option("--wait <seconds>", 'how long a call waits before it is answered "pending"', parseWait, DEFAULT_WAIT_S)
    .action(async ([program, ...args]: string[], { url, header, label, ...flags }: Flags, command: Command) => {
      const refuse: (message: string) => never = (message) => command.error(`error: ${message}`, { exitCode: 2 });
      if (url && program) refuse("give either a command or --url, not both");
      if (header && !url) refuse("--header needs --url");
      const server = program ? { program, args, env } : url && { url, headers: header ?? [] };
      if (!server) refuse("give the server's command after --, or its address with --url");
      const { runProxy } = await import("./run-proxy");
      try {
        process.exitCode = await runProxy({ ...flags, server, labels: Object.fromEntries(label ?? []) });
      } catch (error) {
        if (!(error instanceof SignalboxError)) throw error;
        refuse(error.message);
      }
    });
}

function addTool(pattern: string, patterns: string[] = []): string[] {
  return [...patterns, pattern];
}

function parseUrl(text: string): URL {
  if (/^https?:\/\/[^@/]+(\/|$)/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new InvalidArgumentError("Expected an http or https address. Pass credentials with --header.");
}

function addHeader(text: string, headers: Pair[] = []): Pair[] {
  const [, name, template] = /^([\w!#$%&'*+.^`|~-]+):(.*)$/.exec(text) ?? [];
  if (name === undefined || template === undefined) throw new InvalidArgumentError("Expected `Name: value`.");
  const value = template.replaceAll(/\$\{(\w+)\}/g, (_, variable: string) => {
    const found = process.env[variable];
    if (found === undefined) throw new InvalidArgumentError(`The variable ${variable} is not set.`);
    return found;
  });
  if (/[^\t -~]/.test(value.trim())) throw new InvalidArgumentError("Expected a value of printable ASCII.");
  return [...headers, [name, value.trim()]];
}

function addLabel(text: string, labels: Pair[] = []): Pair[] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Expected `key=value`.");
  return [...labels, [text.slice(0, at), text.slice(at + 1)]];
}

function parseWait(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_WAIT_S) return seconds;
  throw new InvalidArgumentError(`Expected a number above 0, up to ${LONGEST_WAIT_S}.`);
}
