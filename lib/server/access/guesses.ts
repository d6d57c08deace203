import { createHmac, randomBytes } from "node:crypto";
import { parseSigned, serializeSigned } from "hono/utils/cookie";
import { Refusal } from "../../core/refusal";
import { refusalResponse } from "../http/responses";
import type { Services } from "../services";
import { isHttps, type Settings } from "../settings";
import { clientNetwork } from "./client-address";
import { giveTurnBack, takeTurn } from "./throttle";

const FEW = 10;
const MANY = 50;
const BROWSER_COOKIE = "signalbox.browser";
const BROWSER_COOKIE_S = 365 * 86_400;

type Allowance = [of: string[], limit: number];

export class TooManyGuesses extends Refusal {
  constructor(readonly retryAfterS: number) {
    const message = `There were too many wrong passwords. Try again in ${Math.ceil(retryAfterS / 60)} min, or ask an admin for a link.`;
    super("too_many", "too_many_attempts", message);
  }
}

export function withRetryAfter(error: unknown): Response {
  if (!(error instanceof TooManyGuesses)) throw error;
  const response = refusalResponse(error);
  response.headers.set("retry-after", String(error.retryAfterS));
  return response;
}

/**
 * Runs the check of a password, which throws if it is wrong. A guess is counted before it is checked, so that guesses
 * sent together cannot pass the limit, and is given back if it was right.
 */
export async function countGuess<T>(
  services: Services,
  request: Request,
  email: string,
  check: () => Promise<T>,
): Promise<T> {
  const { database, settings } = services;
  const keys: string[] = [];
  const giveBack = (): Promise<unknown> => Promise.all(keys.map((key) => giveTurnBack(database.direct, key)));
  for (const [of, limit] of await allowances(settings, request, email.toLowerCase())) {
    // Keyed, since what was typed as an address is sometimes a password.
    const key = keyed(settings, ["guess", ...of]);
    const waitS = await takeTurn(database.direct, key, limit);
    if (waitS > 0) {
      await giveBack();
      throw new TooManyGuesses(waitS);
    }
    keys.push(key);
  }
  const result = await check();
  await giveBack();
  return result;
}

/** A browser in which the person has signed in has an allowance of its own, which no stranger can use up. */
async function allowances(settings: Settings, request: Request, email: string): Promise<Allowance[]> {
  const cookies = await parseSigned(request.headers.get("cookie") ?? "", browserKey(settings, email), BROWSER_COOKIE);
  const browser = cookies[BROWSER_COOKIE];
  if (browser) return [[["browser", browser], FEW]];
  const network = clientNetwork(request);
  return [
    [["network", network], MANY],
    [["pair", network, email], FEW],
    [["person", email], MANY],
  ];
}

/** A Set-Cookie value that marks the browser as one of this person's. It signs nobody in. */
export function knownBrowserCookie(settings: Settings, email: string): Promise<string> {
  return serializeSigned(BROWSER_COOKIE, randomBytes(16).toString("hex"), browserKey(settings, email), {
    path: "/api",
    maxAge: BROWSER_COOKIE_S,
    httpOnly: true,
    secure: isHttps(settings),
    sameSite: "Strict",
  });
}

function browserKey(settings: Settings, email: string): string {
  return keyed(settings, ["browser", email]);
}

function keyed({ secret }: Settings, parts: string[]): string {
  return createHmac("sha256", secret).update(JSON.stringify(parts)).digest("hex");
}
