import { once } from "node:events";
import { createServer, type Server as HttpServer } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { buffer, text } from "node:stream/consumers";
import PostalMime, { type Email } from "postal-mime";
import { SMTPServer } from "smtp-server";

export interface Posted {
  path: string;
  headers: Record<string, string>;
  body: string;
  json: any;
  at: number;
}

type Answer = { status: number; body?: string; headers?: Record<string, string> } | "silent";

export type HttpReceiver = Awaited<ReturnType<typeof startHttpReceiver>>;
export type MailReceiver = Awaited<ReturnType<typeof startMailReceiver>>;

/** A webhook receiver on loopback. It answers 200, once the queued `answers` are used up. */
export async function startHttpReceiver() {
  const posts: Posted[] = [];
  const answers: Answer[] = [];
  const server: HttpServer = createServer(async (request, response) => {
    const body = await text(request);
    const headers = request.headers as Record<string, string>;
    posts.push({ path: request.url!, headers, body, json: JSON.parse(body || "null"), at: Date.now() });
    const answer = answers.shift() ?? { status: 200 };
    if (answer !== "silent") response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  const seen = await listen(server);
  const close = () => void server.close().closeAllConnections();
  return Object.assign(seen, { url: `http://127.0.0.1:${seen.port}`, posts, answers, close });
}

/** An SMTP server on loopback, whose one account is `mailer`. It offers STARTTLS with a certificate that nobody trusts. */
export async function startMailReceiver() {
  const mails: (Email & { recipients: string[] })[] = [];
  const logins: string[] = [];
  /** Reply codes for the next messages. */
  const refusals: number[] = [];
  const refuse = (responseCode: number, message: string) => Object.assign(new Error(message), { responseCode });
  const smtp = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    logger: false,
    onAuth({ username, password }, _session, done) {
      logins.push(`${username}:${password}`);
      done(password === "mail-password" ? null : refuse(535, `Bad password ${password}`), { user: username });
    },
    onRcptTo: ({ address }, _session, done) => done(address.startsWith("nobody") ? refuse(550, "No such user") : null),
    async onData(stream, { envelope }, done) {
      const mail = await PostalMime.parse(await buffer(stream));
      if (refusals.length > 0) return done(refuse(refusals.shift()!, "Not now"));
      mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address) });
      done();
    },
  }).on("error", () => {});
  const seen = await listen(smtp.server);
  const destination = {
    kind: "email",
    host: "127.0.0.1",
    port: seen.port,
    security: "none",
    from: "signalbox@example.com",
    to: ["on-call@example.com"],
  };
  return Object.assign(seen, { destination, mails, logins, refusals, close: () => smtp.close() });
}

async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const seen = { port: (server.address() as AddressInfo).port, connections: 0 };
  server.on("connection", () => seen.connections++);
  return seen;
}
