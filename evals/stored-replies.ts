import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../lib/core/hash";
import type { Completion, Model, ModelRequest } from "../lib/procedures/model/connect-model";
import { CONTEXT_OVERFLOW, type Failure } from "../lib/procedures/model/failure";

export interface StoredReply extends Completion {
  key: string;
  model: string;
  seconds: number;
}

/** There is no reply, which says nothing of the model. The case is left for the next run. */
export class NoReply extends Error {
  constructor(readonly failure?: Failure) {
    super(failure?.message ?? "No reply is stored.");
  }
}

const ATTEMPTS = 3;

/**
 * Every reply, under a hash of the model's name and the whole request. A run that starts again asks only what is
 * missing or has changed, and scores all of it afresh.
 */
export class StoredReplies {
  private readonly replies = new Map<string, StoredReply>();

  constructor(private readonly file: string) {
    mkdirSync(dirname(file), { recursive: true });
    for (const line of readFileSync(file, { encoding: "utf8", flag: "a+" }).split("\n")) {
      try {
        const reply = JSON.parse(line) as StoredReply;
        this.replies.set(reply.key, reply);
      } catch {
        // An interruption can leave half a line. That request is made again.
      }
    }
  }

  /** The model, answering from the store where it can. `used` gathers its replies. */
  through(model: Model, used: StoredReply[], mayAsk: boolean): Model {
    return {
      name: model.name,
      complete: async (request) => {
        const key = sha256(JSON.stringify([model.name, request.messages, request.format]));
        if (!mayAsk && !this.replies.has(key)) throw new NoReply();
        const stored =
          this.replies.get(key) ?? this.store({ key, model: model.name, ...(await this.ask(model, request)) });
        used.push(stored);
        const { reply, input_tokens, output_tokens, failure } = stored;
        return { reply, input_tokens, output_tokens, failure };
      },
    };
  }

  private async ask(model: Model, request: ModelRequest): Promise<Completion & { seconds: number }> {
    for (let attempt = 1; ; attempt++) {
      const started = performance.now();
      const completion = await model.complete(request);
      const { failure, reply } = completion;
      if (!failure || reply !== null || failure.code === CONTEXT_OVERFLOW) {
        return { ...completion, seconds: (performance.now() - started) / 1000 };
      }
      if (!failure.retryInMs || attempt === ATTEMPTS) throw new NoReply(failure);
      await sleep(failure.retryInMs * attempt);
    }
  }

  private store(reply: StoredReply): StoredReply {
    appendFileSync(this.file, `\n${JSON.stringify(reply)}`);
    this.replies.set(reply.key, reply);
    return reply;
  }
}
