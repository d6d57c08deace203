import type { OpenRun } from "../open-run";
import { guidanceInWords } from "../outcome";
import { digest } from "../run";
import type { Guidance } from "../types";
import type { Message } from "./types";

const MESSAGES_SHARED = 10;
const LONGEST_MESSAGE = 10_000;
const LONGEST_GOAL = 300;

export function goalOf(messages: readonly Message[]): string | undefined {
  const first = messages.find(({ role, text }) => role === "user" && text.trim() !== "");
  return first && shorten(first.text.trim(), LONGEST_GOAL);
}

/** Some model endpoints use a call's id again in a later turn. That is a new call, even with the same arguments. */
export function numberedId(callId: string, messages: readonly Message[]): string {
  const uses = messages.filter((message) => message.callId === callId).length;
  return uses === 0 ? callId : `${callId}.${uses + 1}`;
}

/** Leaves out the guidance that an earlier process has already put before the model. */
export function unheard(guidance: Guidance[], messages: readonly Message[]): Guidance[] {
  if (guidance.length === 0) return guidance;
  let results = messages.flatMap(({ role, text }) => (role === "tool" ? [text] : [])).join("\n");
  return guidance.filter((told) => {
    // A rejection quotes its note bare, and notes inside a JSON result are escaped.
    const words = told.step_id === null ? guidanceInWords(told) : told.text;
    const found = [words, JSON.stringify(words).slice(1, -1)].find((form) => results.includes(form));
    if (found) results = results.replace(found, "");
    return !found;
  });
}

/** Shows people what the user and the model have said, each message once, and without holding up a call. */
export class SharedConversation {
  readonly #run: OpenRun;
  readonly #sent = new Set<string>();
  #sending = Promise.resolve();

  constructor(run: OpenRun) {
    this.#run = run;
  }

  /** Resolves when nothing is left to send. It never rejects: a message that is lost goes with the next call. */
  share(messages: readonly Message[] = []): Promise<void> {
    const said = messages.filter(({ role, text }) => (role === "user" || role === "assistant") && text !== "");
    const recent = said.slice(-MESSAGES_SHARED - 1).map(({ role, text }) => ({ role, text }));
    // A message is known by itself and the one before it, which holds across restarts and a trimmed history.
    const entries = recent.map((message, index) => ({ ...message, id: digest([recent[index - 1], message]) }));
    return (this.#sending = this.#sending.then(() => this.#send(entries.slice(-MESSAGES_SHARED))).catch(() => {}));
  }

  async #send(entries: (Message & { id: string })[]): Promise<void> {
    for (const { id, role, text } of entries) {
      if (this.#sent.has(id)) continue;
      await this.#run.addContext([{ role, content: shorten(text, LONGEST_MESSAGE) }], { id });
      this.#sent.add(id);
    }
  }
}

function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}
