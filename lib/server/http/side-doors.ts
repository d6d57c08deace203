import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { sha256 } from "../../core/hash";
import { writeBackup } from "../backup/write-backup";
import type { Services } from "../services";

/** The embedded database does nothing else during a backup, so a reader that stalls is cut off. */
const BACKUP_STALL_MS = 15_000;

/** Paths outside the API. No role opens them: each has a token of its own, which is checked with no database. */
export function sideDoors(services: Services, ownerToken: string): Map<string, RequestListener> {
  const { settings, metrics, database, log } = services;

  const door =
    (token: string | null, wayIn: string, answer: (response: ServerResponse) => Promise<unknown>): RequestListener =>
    (request, response) => {
      response.setHeader("cache-control", "no-store");
      if (token === null || !bears(request, token)) {
        response.writeHead(401, { "content-type": "text/plain", "www-authenticate": "Bearer" }).end(`${wayIn}\n`);
        return;
      }
      answer(response).catch((err: unknown) => {
        log.warn({ err }, "A request was broken off");
        response.destroy();
      });
    };

  async function scrape(response: ServerResponse): Promise<void> {
    const page = await metrics?.scrape();
    if (page) response.writeHead(200, { "content-type": page.contentType }).end(page.text);
  }

  function backUp(response: ServerResponse): Promise<void> {
    return database.direct.transaction(({ query }) => {
      response.setTimeout(BACKUP_STALL_MS, () => response.destroy());
      return writeBackup(query, settings, response);
    });
  }

  return new Map([
    ["/metrics", door(settings.metricsToken, "Set SIGNALBOX_METRICS_TOKEN, and send it as a bearer token.", scrape)],
    ["/backup", door(ownerToken, "Only `signalbox backup` may ask for this.", backUp)],
  ]);
}

/** Hashes are compared, so the time that it takes says nothing of the token. */
function bears({ headers }: IncomingMessage, token: string): boolean {
  return sha256(headers.authorization?.replace(/^Bearer +/i, "Bearer ") ?? "") === sha256(`Bearer ${token}`);
}
