import { maskText } from "../../core/mask";

/** An error for the log. Its other fields are left out, since a database's can hold the whole row that it refused. */
export function loggable(error: unknown): Error {
  const { message, stack = "" } = error instanceof Error ? error : new Error(String(error));
  const cause = error instanceof Error && error.cause instanceof Error ? `\nCaused by ${String(error.cause)}` : "";
  return Object.assign(new Error(maskText(message)), { stack: maskText(stack + cause) });
}
