import pino, { type DestinationStream, type Logger } from "pino";
import { maskText } from "../../core/mask";

/** The server's log, in which every message and error is masked, whoever wrote it. */
export function maskedLog(level: string, destination: DestinationStream): Logger {
  const err = (error: unknown): unknown => pino.stdSerializers.err(loggable(error));
  const msg = (message: unknown): string => maskText(String(message));
  return pino({ level, serializers: { err, msg } }, destination);
}

/** An error for the log. Its other fields are left out, since a database's can hold the whole row that it refused. */
function loggable(error: unknown): Error {
  const { message, stack = "" } = error instanceof Error ? error : new Error(String(error));
  const cause = error instanceof Error && error.cause instanceof Error ? `\nCaused by ${String(error.cause)}` : "";
  return Object.assign(new Error(maskText(message)), { stack: maskText(stack + cause) });
}
