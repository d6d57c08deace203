import { once } from "node:events";
import { connect } from "node:net";
import { createTransport, type NodemailerError } from "nodemailer";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import type { Destination } from "../../../contract/notifications";
import type { Message } from "../../../core/notification/message";
import { emailHtml, emailText } from "./email-body";
import { guardedLookup } from "./guard";
import { DELIVERED, type Outcome, type Sending } from "./outcome";

export async function sendEmail(
  { host, port, security, username, password, from, to }: Extract<Destination, { kind: "email" }>,
  message: Message,
  { id, allowedNetworks, signal }: Sending,
): Promise<Outcome> {
  // The socket is ours, since Nodemailer would look the name up by itself, past the guard.
  const socket = connect({ host, port, signal, lookup: guardedLookup(host, allowedNetworks) }).on("error", () => {});
  try {
    await once(socket, "connect");
    const transport = createTransport({
      host,
      connection: socket,
      secure: security === "tls",
      requireTLS: security === "starttls",
      ignoreTLS: security === "none",
      auth: username ? { user: username, pass: password } : undefined,
    });
    const { rejected, rejectedErrors } = await transport.sendMail({
      from: { name: "Signalbox", address: from },
      to,
      subject: subjectOf(message),
      messageId: `<${id}@${from.split("@")[1]}>`,
      headers: { "Auto-Submitted": "auto-generated" },
      text: emailText(message),
      html: emailHtml(message),
      signal,
    });
    if (rejected.length === 0) return DELIVERED;
    const problem = `The mail server refused ${rejected.length} of ${to.length} recipients.`;
    return { ok: true, problem, detail: `${rejected.join(", ")}: ${rejectedErrors?.[0]?.response}` };
  } catch (error) {
    const { code, responseCode, message: detail } = error as NodemailerError;
    if (!responseCode) throw error;
    const refused = { EAUTH: "the username or password", ETLS: "to encrypt" }[code as string] ?? "the message";
    const problem = `The mail server refused ${refused} (${responseCode}).`;
    // RFC 5321, 4.2.1: a 4yz reply may pass, and a 5yz one will not.
    return { ok: false, problem, detail, ...(responseCode < 500 && { retryAfterS: 0 }) };
  } finally {
    socket.destroy();
  }
}

/** A reader would decode text that looks like an encoded word (RFC 2047), unless it is itself inside one. */
function subjectOf({ headline, title }: Message): string {
  const subject = `${headline}: ${title}`;
  return subject.includes("=?") ? encodeWord(subject, "B", 52) : subject;
}
