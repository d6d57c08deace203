import { createHmac } from "node:crypto";
import { symmetricDecrypt, symmetricEncrypt } from "better-auth/crypto";
import { isJsonObject, parseJson, stableJson, stringifyJson, type Json } from "../../core/json";
import { Refusal } from "../../core/refusal";
import type { Database, Sql, SqlTx, Transact } from "../database/database";
import { isDuplicate } from "../database/failures";
import { erasedAmong } from "../privacy/erased-runs";
import { answer, toAnswer, type Answer, type Commit, type Context, type Route, type RouteCall } from "./route";

const LONGEST_KEY = 500;
const KEEP_DAYS = 7;
/** The status of an answer that was erased. Its key is kept, so that the request is not carried out again. */
const GONE = 410;

const STORED_ANSWER = "SELECT request_hash, status, body FROM stored_answer WHERE actor_id = $1 AND key = $2";

interface StoredAnswer {
  request_hash: string;
  status: number;
  body: string;
}

/** Rolls back a request whose key turns out to have an answer. */
class AlreadyAnswered extends Error {}

/** Runs a route's handler, unless this actor's key already has an answer. A refusal changes nothing and is not kept. */
export async function answerOnce(
  route: Route,
  key: string,
  rawBody: Json,
  call: RouteCall & { context: Context },
): Promise<unknown> {
  if (key.length > LONGEST_KEY) {
    throw new Refusal(
      "invalid",
      "invalid_idempotency_key",
      `An Idempotency-Key has at most ${LONGEST_KEY} characters.`,
    );
  }
  const { database, actor, settings } = call.context;
  // Keyed for a secret request, or its hash could be used to guess a password.
  const requestHash = createHmac("sha256", route.secret ? settings.secret : "")
    .update(stableJson([route.path, call.params, rawBody]))
    .digest("hex");
  let stored = false;
  let lookedUp = !route.atomic;

  /** Returns the runs whose content the answer may hold. */
  async function store(write: SqlTx["defer"], result: unknown): Promise<string[]> {
    const { status, body } = toAnswer(route, result);
    const text = stringifyJson(body);
    const kept = route.secret ? await symmetricEncrypt({ key: settings.secret, data: text }) : text;
    const runId = runIdOf(route, body, call);
    // This fails if the key is taken, and the transaction with it.
    await write(
      `INSERT INTO stored_answer (actor_id, key, request_hash, status, body, run_id)
       VALUES ($1, $2, $3, $4::int, $5, $6)`,
      [actor.id, key, requestHash, status, kept, runId],
    );
    return runId === null ? (text.match(/\brun_[\da-z]+/g) ?? []) : [runId];
  }

  /** With no lock held, a run may have been erased since the answer was made. */
  async function storeLate(result: unknown): Promise<void> {
    const runIds = await store(database.direct.query, result);
    for (const runId of await erasedAmong(database.direct, runIds)) await eraseAnswers(database.direct, runId);
  }

  async function firstAnswer(): Promise<Answer<unknown> | undefined> {
    const [first] = await database.direct.query<StoredAnswer>(STORED_ANSWER, [actor.id, key]);
    if (!first) return undefined;
    if (first.status === GONE) {
      const message = "This request was carried out before, and its answer was erased with a run's content.";
      throw new Refusal("conflict", "run_erased", message);
    }
    if (first.request_hash !== requestHash) {
      const message = "This Idempotency-Key was used for a different request. Send a new key with each new request.";
      throw new Refusal("invalid", "idempotency_key_reused", message);
    }
    const body = parseJson(
      route.secret ? await symmetricDecrypt({ key: settings.secret, data: first.body }) : first.body,
    );
    return answer(first.status, route.replay ? await route.replay(body, call) : body);
  }

  const storing =
    <Within extends SqlTx>(transact: Transact<Within>): Commit<Within> =>
    (work, { final = () => true } = {}) =>
      transact(async (tx) => {
        const result = await work(tx);
        if (!stored && final(result)) {
          await store(tx.defer, result);
          tx.afterCommit(() => (stored = true));
        } else if (!lookedUp) {
          if ((await tx.query(STORED_ANSWER, [actor.id, key])).length > 0) throw new AlreadyAnswered();
          lookedUp = true;
        }
        return result;
      });

  const earlier = lookedUp && (await firstAnswer());
  if (earlier) return earlier;
  try {
    const commits = { commit: storing(database.transaction), commitDirect: storing(database.direct.transaction) };
    const result = await route.handle({ ...call, context: { ...call.context, ...commits } });
    if (!stored && !route.atomic && !(result instanceof Response)) await storeLate(result);
    return result;
  } catch (error) {
    // The loser of a race is often refused for the very change that the winner made.
    const mayHaveLost = error instanceof AlreadyAnswered || error instanceof Refusal || isDuplicate(error);
    const winner = mayHaveLost ? await firstAnswer() : undefined;
    if (winner) return winner;
    throw error;
  }
}

function runIdOf(route: Route, body: unknown, call: RouteCall): string | null {
  if (route.runId) return route.runId(body, call);
  if (route.path.startsWith("/runs/{id}")) return call.params.id ?? null;
  return isJsonObject(body) && typeof body.run_id === "string" ? body.run_id : null;
}

/** An answer about many runs, as of a bulk decision or a trial of policy, is filed under none. */
export async function eraseAnswers(db: Sql, runId: string): Promise<void> {
  await db.query(
    `UPDATE stored_answer SET status = ${GONE}, body = '', request_hash = ''
     WHERE run_id = $1 OR (run_id IS NULL AND strpos(body, $1) > 0)`,
    [runId],
  );
}

export async function forgetOldAnswers(database: Database): Promise<void> {
  await database.query("DELETE FROM stored_answer WHERE created_at < now() - $1::int * interval '1 day'", [KEEP_DAYS]);
}
