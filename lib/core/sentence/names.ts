import type { Phrase } from "./phrase";
import { wordsOf } from "./words";

const FILLERS = new Set(["the", "a", "an", "step", "call", "tool"]);
const LONGEST_NAME = 600;

/** Finds things by what an operator calls them. */
export class Names<T> {
  private readonly entries: { item: T; names: string[]; keys: string[]; words: Set<string> }[];

  /** `namesOf` gives an item's names, the one that counts most first. */
  constructor(items: Iterable<T>, namesOf: (item: T) => (string | undefined)[]) {
    this.entries = [...items].map((item) => {
      const names = namesOf(item).map((name = "") => name);
      const words = names.map((name) => significant(name.slice(0, LONGEST_NAME)));
      return { item, names, keys: words.map((own) => own.join("")), words: new Set(words.flat()) };
    });
  }

  /** The items that have this very name, whatever its letter case, articles and punctuation. */
  exactly({ content }: Phrase): T[] {
    const key = significant(content).join("");
    for (const rank of this.entries[0]?.names.keys() ?? []) {
      const same = this.entries.filter(({ names }) => content !== "" && names[rank] === content);
      const alike = same.length > 0 ? same : this.entries.filter(({ keys }) => key !== "" && keys[rank] === key);
      if (alike.length > 0) return alike.map(({ item }) => item);
    }
    return [];
  }

  /** Those, or else the items whose names have every one of these words. */
  matching(phrase: Phrase): T[] {
    const exact = this.exactly(phrase);
    const wanted = [...new Set(significant(phrase.content))];
    if (exact.length > 0 || wanted.length === 0) return exact;
    return this.entries.filter(({ words }) => wanted.every((word) => words.has(word))).map(({ item }) => item);
  }
}

function significant(text: string): string[] {
  const words = wordsOf(text);
  // A filler can be a name too: "step a".
  const kept = words.filter((word, index) => !FILLERS.has(word) || (word === "a" && index === words.length - 1));
  return kept.length > 0 ? kept : words.slice(-1).filter((word) => word !== "the");
}
