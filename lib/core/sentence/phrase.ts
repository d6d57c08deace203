import { cite, Unclear } from "./unclear";

const CLOSING_QUOTES: Record<string, string> = { '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" };
const MOST_SPLITS = 8;

/**
 * A piece of a sentence. Patterns are matched against its outline, in which whatever stands in quotes or brackets is
 * blanked out, so that no word of a quoted value is taken for a word of a command.
 */
export class Phrase {
  private constructor(
    readonly text: string,
    private readonly outline: string,
  ) {}

  /** Outside quotes, a line break becomes a semicolon and other white space one blank. */
  static of(sentence: string): Phrase {
    let [text, outline, previous] = ["", "", " "];
    for (let at = 0; at < sentence.length;) {
      const char = sentence.charAt(at);
      const end = " =:;,(".includes(previous) ? endOfSpan(sentence, at) : at;
      const plain = char === "\n" ? ";" : /\s/.test(char) ? " " : char;
      if (end > at) {
        text += sentence.slice(at, end);
        outline += '"'.repeat(end - at);
      } else if (plain !== " " || previous !== " ") {
        text += plain;
        outline += plain;
      }
      previous = end > at ? '"' : plain;
      at = Math.max(end, at + 1);
    }
    return new Phrase(text, outline).slice(0);
  }

  get isEmpty(): boolean {
    return this.text === "";
  }

  get isQuoted(): boolean {
    return Object.hasOwn(CLOSING_QUOTES, this.text.charAt(0)) && /^"{2,}$/.test(this.outline);
  }

  /** The text, without the quotes around it. */
  get content(): string {
    return this.isQuoted ? this.text.slice(1, -1).replaceAll(/\\(["\\])/g, "$1") : this.text;
  }

  find(pattern: RegExp): string | undefined {
    return pattern.exec(this.outline)?.[0].trim();
  }

  /** What is left without a pattern that is anchored to one end, or undefined if it does not match. */
  without(pattern: RegExp): Phrase | undefined {
    const match = pattern.exec(this.outline);
    if (!match) return undefined;
    return match.index === 0 ? this.slice(match[0].length) : this.slice(0, match.index);
  }

  trimmed(pattern: RegExp): Phrase {
    return this.without(pattern) ?? this;
  }

  /** The first few ways to cut it in two at a separator. */
  splits(separator: RegExp): [before: Phrase, after: Phrase, separator: string][] {
    return this.matches(separator)
      .slice(0, MOST_SPLITS)
      .map(({ 0: found, index }) => [
        this.slice(0, index),
        this.slice(index + found.length),
        found.trim().toLowerCase(),
      ]);
  }

  /** The parts between all separators, without empty ones. */
  parts(separator: RegExp): Phrase[] {
    const parts: Phrase[] = [];
    let start = 0;
    for (const { 0: found, index } of this.matches(separator)) {
      parts.push(this.slice(start, index));
      start = index + found.length;
    }
    return [...parts, this.slice(start)].filter((part) => !part.isEmpty);
  }

  private matches(pattern: RegExp): RegExpExecArray[] {
    return [...this.outline.matchAll(new RegExp(pattern, "gi"))];
  }

  private slice(start: number, end = this.text.length): Phrase {
    while (start < end && this.outline[start] === " ") start++;
    while (start < end && this.outline[end - 1] === " ") end--;
    return new Phrase(this.text.slice(start, end), this.outline.slice(start, end));
  }
}

/** Where the quotation or the JSON that begins at `start` ends, or `start` if none begins there. */
function endOfSpan(text: string, start: number): number {
  const opener = text.charAt(start);
  const closer = Object.hasOwn(CLOSING_QUOTES, opener) ? CLOSING_QUOTES[opener] : undefined;
  if (closer === undefined && opener !== "{" && opener !== "[") return start;
  let [depth, inString] = [1, false];
  for (let at = start + 1; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "\\") at++;
    else if (closer !== undefined) {
      // An apostrophe inside a word closes nothing.
      if (char === closer && !/[\p{L}\p{N}]/u.test(text.charAt(at + 1))) return at + 1;
    } else if (char === '"') inString = !inString;
    else if (!inString && "{[".includes(char)) depth++;
    else if (!inString && "}]".includes(char) && --depth === 0) return at + 1;
  }
  throw new Unclear(`The ${opener} that opens ${cite(text.slice(start))} is never closed.`);
}

/** Text as a sentence must give it: as it is if that is safe, and otherwise in quotes. */
export function asPhrase(text: string): string {
  return /^\w(?:[\w.-]*\w)?$/.test(text) ? text : quoted(text);
}

export function quoted(text: string): string {
  return `"${text.replaceAll(/["\\]/g, "\\$&")}"`;
}
