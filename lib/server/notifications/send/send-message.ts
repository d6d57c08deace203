import { MASK } from "../../../core/mask";
import type { Message } from "../../../core/notification/message";
import { Quoter } from "../../../core/notification/quote";
import type { Channel } from "../../database/generated/client";
import type { Settings } from "../../settings";
import { openDestination, type SecretDestination } from "../destination";
import { sendEmail } from "./email";
import { PrivateAddress } from "./guard";
import type { Outcome, Sending } from "./outcome";
import { sendToSlack } from "./slack";
import { sendWebhook } from "./webhook";

const UNREADABLE: Outcome = {
  ok: false,
  problem: "The destination was stored under another SIGNALBOX_SECRET. An admin must enter it again.",
  detail: null,
};

/** One try. It rejects only when `signal` aborts. */
export async function sendMessage(
  settings: Settings,
  channel: Channel,
  { id, message }: { id: string; message: Message },
  signal: AbortSignal,
): Promise<Outcome> {
  const destination = await openDestination(settings, channel);
  if (!destination) return UNREADABLE;
  const { allowedNetworks, timeoutS } = settings.messages;
  const deadline = AbortSignal.timeout(Math.ceil(timeoutS * 1000));
  const sending = { id, allowedNetworks, signal: AbortSignal.any([signal, deadline]) };
  const outcome = await send(destination, message, sending).catch((error: Error) => {
    signal.throwIfAborted();
    return deadline.aborted ? mayPass(`No answer came within ${timeoutS} s.`, null) : failureOf(error);
  });
  return { ...outcome, detail: outcome.detail && withoutSecrets(outcome.detail, destination) };
}

function send(destination: SecretDestination, message: Message, sending: Sending): Promise<Outcome> {
  if (destination.kind === "email") return sendEmail(destination, message, sending);
  if (destination.kind === "slack") return sendToSlack(destination.url, message, sending);
  return sendWebhook(destination.url, destination.signingSecret, message, sending);
}

function failureOf(error: Error): Outcome {
  // A name with several addresses fails once for each.
  const { message, code } = (error instanceof AggregateError ? error.errors[0] : error) as NodeJS.ErrnoException;
  if (error instanceof PrivateAddress) {
    return { ok: false, problem: "The destination has a private address, which is not allowed.", detail: message };
  }
  if (/certificate|\bssl\b|\btls\b/i.test(message)) return mayPass("No secure connection could be made.", message);
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return mayPass("The destination's name was not found.", message);
  return mayPass(code === "ECONNREFUSED" ? "The connection was refused." : "The connection failed.", message);
}

function mayPass(problem: string, detail: string | null): Outcome {
  return { ok: false, problem, detail, retryAfterS: 0 };
}

/** A receiver's error page often repeats the address that was asked for. */
function withoutSecrets(text: string, destination: SecretDestination): string {
  const url = destination.kind === "email" ? null : new URL(destination.url);
  const secrets = url
    ? [url.password, url.search.slice(1), ...url.searchParams.values(), ...url.pathname.split("/")]
    : [(destination.kind === "email" && destination.password) || ""];
  const masked = secrets.reduce((rest, secret) => (secret.length > 3 ? rest.replaceAll(secret, MASK) : rest), text);
  return new Quoter().text(masked, 300);
}
