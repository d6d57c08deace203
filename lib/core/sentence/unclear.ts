import { clip } from "../text";

/** A sentence cannot be carried out without guessing. The message is the question for the operator. */
export class Unclear extends Error {
  constructor(
    message: string,
    /** The answer may be the missing choice alone. */
    readonly takesChoice = false,
  ) {
    super(message);
  }
}

/** The operator's words, or a name, inside a question or a summary. */
export function cite(text: string): string {
  return `“${clip(text, 120)}”`;
}
