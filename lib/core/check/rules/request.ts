import { isExactNumber, isJsonObject, type Json } from "../../json";
import type { Tool } from "../../plan/tool";
import { readEmbedded } from "./embedded";
import { plainName, setOf } from "./vocabulary";

/** What the call asked for. The same output can be sound for one request and hollow for another. */
export interface Request {
  /** It asks for information, so nothing is a poor answer, and a failure that it finds is not its own. */
  looksUp: boolean;
  /** It looks up, or nothing in its name says that it writes. */
  mayLookUp: boolean;
  /** It makes a file or a data set. */
  produces: boolean;
  /** It sets fields of a record that exists. */
  updates: boolean;
  /** Errors are its subject matter, as for a linter or a log reader. */
  inspects: boolean;
  /** The words of the tool's name. */
  words: readonly string[];
  /** The arguments by plain name, at any depth. Of two with one name, the shallower. */
  args: ReadonlyMap<string, Json>;
  /** Every string among the arguments. */
  texts: ReadonlySet<string>;
  url: string | undefined;
}

const LOOK_UP_VERBS = setOf("get list search find fetch read lookup retrieve browse scrape crawl describe");
const UPDATE_VERBS = setOf("update set modify edit change patch rename assign reschedule upgrade downgrade");
const OTHER_WRITE_VERBS = setOf(`create add insert write save store put post send delete remove cancel mark clear
  sync replace upload publish append close archive notify reply refund pay charge book reserve submit trigger start stop
  restart deploy move copy approve reject enable disable click`);
const PRODUCE_VERBS = setOf("export download generate extract dump backup render convert transform report");
const INSPECTIONS = setOf(`lint linter validate validator verify check scan audit diagnostics errors exceptions log
  logs grep tail alerts incidents`);
/** A gateway to many tools takes the real one as an argument. */
const NAMES_THE_REAL_TOOL = ["tool", "toolname", "operation", "action", "method"];
const MOST_ARGUMENTS = 2000;

export function requestOf(tool: Tool, given: Json): Request {
  const { args, texts } = flatten(typeof given === "string" ? (readEmbedded(given)?.value ?? given) : given);
  const words = [tool.name, ...NAMES_THE_REAL_TOOL.map((name) => args.get(name))].flatMap(wordsOf);
  const says = (verbs: ReadonlySet<string>): boolean => words.some((word) => verbs.has(word));
  // `write` is also the effect of a tool that declared none, so there the name may say otherwise.
  const mayOnlyRead = tool.effect === "write" && !says(UPDATE_VERBS) && !says(OTHER_WRITE_VERBS);
  const looksUp = tool.effect === "read" || (mayOnlyRead && says(LOOK_UP_VERBS));
  return {
    looksUp,
    mayLookUp: looksUp || mayOnlyRead,
    produces: says(PRODUCE_VERBS),
    updates: !looksUp && says(UPDATE_VERBS),
    inspects: says(INSPECTIONS),
    words,
    args,
    texts,
    url: [...texts].find((text) => /^https?:\/\//.test(text)),
  };
}

function wordsOf(name: Json | undefined): string[] {
  if (typeof name !== "string") return [];
  return name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
}

function flatten(root: Json): Pick<Request, "args" | "texts"> {
  const args = new Map<string, Json>();
  const texts = new Set<string>();
  const queue = [root];
  for (const value of queue) {
    if (typeof value === "string") texts.add(value);
    if (typeof value !== "object" || value === null || isExactNumber(value)) continue;
    const room = MOST_ARGUMENTS - queue.length;
    if (Array.isArray(value)) queue.push(...value.slice(0, Math.min(room, 100)));
    else {
      for (const key of Object.keys(value).slice(0, room)) {
        const name = plainName(key);
        if (!args.has(name)) args.set(name, value[key] ?? null);
        queue.push(value[key] ?? null);
      }
    }
  }
  return { args, texts };
}

/** Whether a field only hands back an argument. */
export function isEcho({ args, texts }: Request, name: string, value: Json): boolean {
  if (typeof value === "string" && value.length >= 8 && texts.has(value)) return true;
  return args.has(name) && isSame(value, args.get(name), 6);
}

/** Past `depth`, values count as the same: it is safer to miss a fault there than to overflow the stack. */
function isSame(left: Json, right: Json | undefined, depth: number): boolean {
  if (left === right || depth === 0) return true;
  if (Array.isArray(left)) {
    const alike = Array.isArray(right) && left.length === right.length;
    return alike && left.every((item, index) => isSame(item, right[index], depth - 1));
  }
  if (!isJsonObject(left)) return isExactNumber(left) && isExactNumber(right) && left.value === right.value;
  if (!isJsonObject(right)) return false;
  const keys = Object.keys(left);
  return (
    keys.length === Object.keys(right).length && keys.every((key) => isSame(left[key] ?? null, right[key], depth - 1))
  );
}

/** The shell command or SQL statement that the call ran, in lower case. Only its start. */
export function statementOf({ args }: Request): string {
  const statement =
    args.get("command") ?? args.get("cmd") ?? args.get("sql") ?? args.get("statement") ?? args.get("query");
  return typeof statement === "string" ? statement.slice(0, 500).trim().toLowerCase() : "";
}
