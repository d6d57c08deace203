import type { Json, JsonObject } from "../../json";

export interface Embedded {
  value: Json;
  /** The text ends inside the document. `value` holds what came before. */
  cut: boolean;
}

const OPENS_A_DOCUMENT = /^(?:\{\s{0,200}["'}]|\[|"[{[]|[A-Za-z_][\w.]{0,80}\(\w{1,60}=|\w{1,60}=(?:None\b|['[{]))/;
const FENCE = /^```(?:json)?\n/;

/** Reads a string that is wholly one document: JSON or a Python repr, complete or cut off. Only for looking at. */
export function readEmbedded(whole: string): Embedded | undefined {
  let text = whole.trim();
  if (FENCE.test(text)) text = text.replace(FENCE, "").replace(/```$/, "").trim();
  if (text === "null" || text === "None") return { value: null, cut: false };
  if (!OPENS_A_DOCUMENT.test(text)) return undefined;
  const mayBeJson = ["{}", "[]", '""'].includes(text.charAt(0) + text.slice(-1));
  return (mayBeJson ? asJson(text) : undefined) ?? new LenientReader(text).read();
}

function asJson(text: string): Embedded | undefined {
  try {
    return { value: JSON.parse(text) as Json, cut: false };
  } catch {
    return undefined;
  }
}

const NAME_AND_EQUALS = /[A-Za-z_]\w{0,80}=/y;
const CALL = /[A-Za-z_][\w.]{0,80}\(/y;
const WORD = /[\w.+-]{1,400}|<[^<>]{1,200}>|…/y;
const CONSTANTS = new Map<string, Json>([
  ...["null", "None", "nan", "NaN"].map((word) => [word, null] as const),
  ...["true", "True"].map((word) => [word, true] as const),
  ...["false", "False"].map((word) => [word, false] as const),
]);
const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g;
const ESCAPED: Record<string, string> = { "\\n": "\n", "\\r": "\r", "\\t": "\t" };
const DEEPEST = 200;

interface Open {
  container: Json[] | JsonObject;
  closer: string;
  key?: string;
}

/** One pass with no recursion. Anything that is neither JSON nor a repr makes it give up, so prose stays prose. */
class LenientReader {
  private at = 0;
  private members = 0;
  private readonly open: Open[] = [];
  private root: Json | undefined;

  constructor(private readonly text: string) {}

  read(): Embedded | undefined {
    // Pydantic prints a model as `a=1 b=2`, with nothing around it.
    const bare = /^\w{1,60}=/.test(this.text);
    if (bare) this.begin({}, "");
    while (this.skipSpace()) {
      if (this.root !== undefined && this.open.length === 0) return undefined;
      if (!this.step() || this.open.length > DEEPEST) return undefined;
    }
    const cut = this.open.length > (bare ? 1 : 0);
    if (this.root === undefined || (cut && this.members === 0) || (bare && this.members < 2)) return undefined;
    return { value: this.root, cut };
  }

  /** Commas count as space. False at the end of the text. */
  private skipSpace(): boolean {
    while (this.text.charCodeAt(this.at) <= 32 || this.text[this.at] === ",") this.at++;
    return this.at < this.text.length;
  }

  private step(): boolean {
    const char = this.text.charAt(this.at);
    const top = this.open.at(-1);
    if (char === top?.closer) {
      this.at++;
      this.open.pop();
    } else if (char === "{" || char === "[" || char === "(") {
      this.at++;
      if (char === "{") this.begin({}, "}");
      else this.begin([], char === "[" ? "]" : ")");
    } else if (char === ":" && top?.key !== undefined) this.at++;
    else if (char === '"' || char === "'") this.add(this.string(char));
    else return this.word(top);
    return true;
  }

  private word(top: Open | undefined): boolean {
    const name = top && top.closer !== "}" && top.closer !== "]" ? this.take(NAME_AND_EQUALS)?.slice(0, -1) : undefined;
    if (top && name !== undefined) top.key = name;
    else if (this.take(CALL)) this.begin({}, ")");
    else {
      const word = this.take(WORD);
      if (word === undefined) return false;
      const number = Number(word);
      if (Number.isFinite(number)) this.add(number);
      else if (CONSTANTS.has(word)) this.add(CONSTANTS.get(word) ?? null);
      else if (word.startsWith("<")) this.add(word);
      else return this.at === this.text.length || (word === "b" && this.text[this.at] === "'");
    }
    return true;
  }

  private string(quote: string): string {
    const start = this.at + 1;
    let end = start;
    while (end < this.text.length && this.text[end] !== quote) end += this.text[end] === "\\" ? 2 : 1;
    this.at = end + 1;
    const raw = this.text.slice(start, end);
    return raw.includes("\\") ? raw.replace(ESCAPE, unescaped) : raw;
  }

  private begin(container: Open["container"], closer: string): void {
    this.add(container);
    this.open.push({ container, closer });
  }

  private add(value: Json): void {
    const top = this.open.at(-1);
    if (!top) this.root = value;
    else if (top.closer === "}" && top.key === undefined) top.key = typeof value === "object" ? "" : String(value);
    else {
      if (Array.isArray(top.container)) top.container.push(value);
      else if (top.key !== "__proto__") top.container[top.key ?? this.members] = value;
      top.key = undefined;
      this.members++;
    }
  }

  private take(pattern: RegExp): string | undefined {
    const start = (pattern.lastIndex = this.at);
    if (!pattern.test(this.text)) return undefined;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }
}

function unescaped(escape: string): string {
  if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
  return ESCAPED[escape] ?? escape.charAt(1);
}
