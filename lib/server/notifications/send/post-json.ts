import { once } from "node:events";
import { request as plainRequest, STATUS_CODES, type IncomingMessage } from "node:http";
import { request as secureRequest } from "node:https";
import { guardedLookup } from "./guard";
import { DELIVERED, type Outcome, type Sending } from "./outcome";

const READ_CHARACTERS = 4000;
const MAY_PASS = [408, 425, 429];

/** Node's own client follows no redirect, and takes a `lookup`, which `fetch` does not. */
export async function postJson(
  address: string,
  body: string,
  headers: Record<string, string>,
  { allowedNetworks, signal }: Sending,
): Promise<Outcome> {
  const url = new URL(address);
  const request = (url.protocol === "https:" ? secureRequest : plainRequest)(url, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "Signalbox", ...headers },
    lookup: guardedLookup(url.hostname, allowedNetworks),
    // A pooled connection would skip the look-up.
    agent: false,
    signal,
  });
  try {
    // An error after the answer's head has come changes nothing.
    request.on("error", () => {}).end(body);
    const [response] = (await once(request, "response")) as [IncomingMessage];
    return await outcomeOf(response);
  } finally {
    request.destroy();
  }
}

async function outcomeOf(response: IncomingMessage): Promise<Outcome> {
  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return DELIVERED;
  const answered = `The receiver answered ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}.`;
  const failed = { ok: false, problem: answered, detail: (await startOf(response)).trim() || null };
  if (status < 400) return { ...failed, problem: `${answered} Redirects are not followed.`, detail: null };
  if (status === 410) return { ...failed, problem: `${answered} It wants no more messages.`, gone: true };
  if (status < 500 && !MAY_PASS.includes(status)) return failed;
  const wait = response.headers["retry-after"] ?? "";
  // RFC 9110, 10.2.3: a number of seconds, or a date.
  return { ...failed, retryAfterS: Number(wait) || (Date.parse(wait) - Date.now()) / 1000 || 0 };
}

async function startOf(response: IncomingMessage): Promise<string> {
  let text = "";
  try {
    for await (const chunk of response.setEncoding("utf8")) if ((text += chunk).length > READ_CHARACTERS) break;
  } catch {
    // The status has said what matters.
  }
  return text;
}
