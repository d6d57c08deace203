import { isJsonObject, type Json, type JsonObject } from "../json";
import { isSecretName, maskJson, maskNamed, type Masking } from "../mask";
import type { Tool } from "../plan/tool";
import { matchesName } from "../policy/scope";
import { secretsIn, valueMasker } from "./known-values";
import { isMarked, markedNames } from "./schema-marks";

/** The fields of Signalbox's own documents that hold a user's value. */
const VALUES = new Set(["args", "arguments", "resolved_args", "output", "answer", "messages", "labels"]);

/**
 * Those that hold ids, names and enums. They are never masked, or an agent could hide its tool, or break a digest, by
 * passing the same text as a password. Any other field is taken for free text.
 */
const NAME_ENDING = /(?:^|_)(?:ids?|at|hash|digest|status|cursor|tool|branch|branches|steps)$/;
const NAMES = new Set(
  `action action_name agent_name allowed_actions change compensate_with condition confidence depends_on
   downstream_impact effect escalation_reason failure_mode fingerprint idempotency_key kind name operation origin
   outcome path people propagation_path queue recommended_action revised_plan risk risk_level role running source
   status_after status_before tool_name trigger type undone_by urgency`.split(/\s+/),
);
/** Forms are drawn from the schemas, and a checkpoint is signed. */
const WHOLE = /_schema$|^expect$|^verification$/;
const ENUMS = /^(?:[A-Z_]+|none|judged|not_judged)$/;

export interface SecretSources {
  /** Names that policy masks, in which `*` stands for any characters. */
  fields: readonly string[];
  tools: readonly Tool[];
  /** Values that stood in a secret's place somewhere in the run. */
  known: readonly string[];
}

/** What is secret in one run. */
export class Secrets {
  private readonly patterns: string[];
  private readonly maskKnown: (text: string) => string;
  private readonly marks = new Map<string | undefined, { names: Set<string>; wholeOutput: boolean }>();

  constructor(private readonly sources: SecretSources) {
    this.patterns = sources.fields.map(plainName);
    this.maskKnown = valueMasker(sources.known);
  }

  /** One of Signalbox's documents about the run, or a part of one, as people may read it. */
  mask<Document>(document: Document, tool?: string): Document {
    const inText = (text: string, isSecret: Masking["isSecret"]): string => maskNamed(this.maskKnown(text), isSecret);
    return this.walk(document as Json, tool, inText) as Document;
  }

  /** The values that stand in a secret's place in a document. */
  find(document: object, tool?: string): string[] {
    const byPlace = this.walk(document as Json, tool, (text) => text);
    return secretsIn(document as Json, byPlace);
  }

  /** Tells which fields are secret in a tool's arguments and output. */
  namesOf(tool: string | undefined): Masking["isSecret"] {
    const { names } = this.marksOf(tool);
    return (name) =>
      names.has(name) || isSecretName(name) || this.patterns.some((pattern) => matchesName(pattern, plainName(name)));
  }

  private walk(value: Json, outerTool: string | undefined, inText: Masking["inText"]): Json {
    if (typeof value === "string") return inText(value, this.namesOf(outerTool));
    if (Array.isArray(value)) return value.map((item) => this.walk(item, outerTool, inText));
    if (!isJsonObject(value) || isEvent(value)) return value;
    const tool = typeof value.tool === "string" ? value.tool : outerTool;
    const entries = Object.entries(value).map(([key, item]): [string, Json] => {
      if (item === null || typeof item === "boolean") return [key, item];
      if (VALUES.has(key) && item !== undefined) {
        const isWhole = key === "output" && tool !== undefined && this.marksOf(tool).wholeOutput;
        return [key, maskJson(item, isWhole, { isSecret: this.namesOf(tool), inText })];
      }
      return [key, isStructure(key, item) ? item : this.walk(item, tool, inText)];
    });
    return Object.fromEntries(entries);
  }

  /** Where the tool is not known, the marks of every tool count. */
  private marksOf(name: string | undefined): { names: Set<string>; wholeOutput: boolean } {
    let marks = this.marks.get(name);
    if (!marks) {
      const tools = this.sources.tools.filter((tool) => name === undefined || tool.name === name);
      const schemas = tools.flatMap((tool) => [tool.input_schema ?? {}, tool.output_schema ?? {}]);
      marks = {
        names: new Set(schemas.flatMap((schema) => markedNames(schema))),
        wholeOutput: tools.some(({ output_schema }) => output_schema && isMarked(output_schema)),
      };
      this.marks.set(name, marks);
    }
    return marks;
  }
}

/** `date_of_birth` also names `dateOfBirth` and `Date-Of-Birth`. */
function plainName(name: string): string {
  return name.toLowerCase().replaceAll(/[\s_-]/g, "");
}

/** An event holds no secret, and must still match its hash. */
function isEvent(value: JsonObject): boolean {
  return value.prev_hash !== undefined;
}

function isStructure(key: string, item: Json): boolean {
  if (key === "reason" || key === "success_criteria") return typeof item === "string" && ENUMS.test(item);
  if (WHOLE.test(key)) return true;
  const isText = Array.isArray(item) ? item.every((each) => typeof each === "string") : typeof item === "string";
  return isText && (NAMES.has(key) || NAME_ENDING.test(key));
}
