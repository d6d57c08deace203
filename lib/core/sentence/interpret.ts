import { assessPatch } from "../patch/assess";
import type { Operation } from "../patch/operation";
import { sourcesOf } from "../plan/references";
import type { Fault } from "../refusal";
import { toolNamed, type Run } from "../run/state";
import { clip, listOf } from "../text";
import { carryOut } from "./grammar";
import { asPhrase } from "./phrase";
import { cite, Unclear } from "./unclear";
import { Workbench } from "./workbench";

export interface Utterance {
  sentence: string;
  selectedId: string | null;
  /** The operations that the sentence adds to. */
  earlier: readonly Operation[];
  /** The answers to the questions that it raised, in order. */
  choices: readonly string[];
}

export interface Meaning {
  operations: Operation[];
  /** What its commands do, in words. */
  phrases: string[];
  /** The earlier operations are part of it. */
  addsToEarlier: boolean;
}

const YES = /^(?:y|yes|ok|okay|sure|confirm|go ahead)(?:,? please)?[.!]?$/i;

/** What a sentence means, as operations that the validator accepts, or why that cannot be said. */
export function interpret(run: Run, { sentence, selectedId, earlier, choices }: Utterance): Meaning | Unclear {
  const bench = new Workbench(run, selectedId, [...choices], earlier);
  try {
    carryOut(bench, sentence);
    return { operations: validated(bench), phrases: bench.phrases, addsToEarlier: bench.addsToEarlier };
  } catch (error) {
    if (error instanceof Unclear) return error;
    throw error;
  }
}

/** Finished work is given up only when the operator has said so: with "redo", or with a yes. */
function validated({ run, operations, choices }: Workbench): Operation[] {
  const verdict = assessPatch(run, operations);
  if (verdict.valid) return operations;
  const others = verdict.faults.filter((fault) => fault.code !== "completed_step_changed");
  if (others.length > 0) throw new Unclear(explain(run, operations, others));
  const completed = verdict.faults.map((fault) => fault.step_id ?? "");
  if (choices.some((choice) => YES.test(choice.trim()))) {
    const ids = new Set<string | undefined>(completed);
    return operations.map((operation) =>
      ids.has(operation.target_step_id) ? { ...operation, rollback: true } : operation,
    );
  }
  const hasEffect = completed.some((id) => toolNamed(run, run.steps.get(id)?.definition.tool ?? "").effect !== "read");
  const done = `${listOf(completed.map(cite))} ${completed.length === 1 ? "is" : "are"} already completed`;
  const cost = `This gives that work up, and what follows it runs again${hasEffect ? "; its side effect is not undone" : ""}.`;
  throw new Unclear(`${done}. ${cost} Answer “yes” to go on.`, true);
}

function explain(run: Run, operations: Operation[], faults: Fault[]): string {
  if (faults[0]?.code === "empty_patch") return "That would change nothing.";
  const said = faults.slice(0, 3).map((fault) => clip(fault.message, 300));
  const more = faults.length > 3 ? ` (and ${faults.length - 3} more)` : "";
  return `That cannot be done: ${said.join("; ")}${more}.${wayOut(run, operations, faults)}`;
}

function wayOut(run: Run, operations: Operation[], faults: Fault[]): string {
  const reader = faults.find(({ code }) => code === "dangling_reference")?.step_id ?? "";
  const sources = sourcesOf(run.steps.get(reader)?.definition.args ?? {});
  const read = operations.find(
    ({ operation, target_step_id: id = "" }) => operation === "DELETE" && sources.includes(id),
  );
  if (read?.target_step_id !== undefined) {
    return ` To drop those too, say “skip ${asPhrase(read.target_step_id)} and everything after it”.`;
  }
  const missing = faults.find(({ code, message }) => code === "invalid_args" && message.includes("required"));
  if (missing?.step_id === undefined) return "";
  return run.steps.has(missing.step_id)
    ? ` Say it again, and add “; set ARGUMENT to VALUE in ${asPhrase(missing.step_id)}”.`
    : " Say it again, and add “with ARGUMENT = VALUE” or “with the same arguments”.";
}
