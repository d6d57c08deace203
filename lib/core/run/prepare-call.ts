import type { Call } from "../escalation/escalation";
import { digestOf } from "../hash";
import { mismatches, placesAbove } from "../plan/json-schema";
import { sourcesOf } from "../plan/references";
import type { Tool } from "../plan/tool";
import { find, need } from "./lookup";
import { resolveArgs } from "./resolve-args";
import { toolNamed, toolsOf, type Run, type Step } from "./state";

export interface PreparedCall {
  call: Call;
  /** Why it cannot be handed out. */
  problems: string[];
  idempotencyKey: string;
  /** What an approval of this call names. */
  digest: string;
}

/** The call that a step with a tool would make now. */
export function prepareCall(run: Run, step: Step): PreparedCall {
  const { definition } = step;
  const tool = toolNamed(run, definition.tool ?? "");
  needSources(run, [step]);
  const { args, sources, problems } = run.head.open
    ? { args: definition.args, sources: [], problems: [] as string[] }
    : resolveArgs(definition.args, (id) => find(run, "steps", id));
  if (!callableTools(run, tool.name).has(tool.name)) problems.push(`the agent no longer offers "${tool.name}"`);
  if (problems.length === 0 && tool.input_schema) {
    const sourceAt = new Map(sources.map((read) => [read.at, read]));
    for (const { at, message } of mismatches(tool.input_schema, args)) {
      const source = placesAbove(at)
        .map((place) => sourceAt.get(place))
        .find(Boolean);
      problems.push(`args${at}${source ? `, read from "${source.step_id}",` : ""} ${message}`);
    }
  }
  const identity = digestOf([run.head.id, definition.id, step.epoch, tool.name, args]);
  const digest = digestOf([identity, tool.effect]);
  return {
    call: { tool: tool.name, effect: tool.effect, args, sources },
    problems,
    idempotencyKey: identity.slice(0, 32),
    digest,
  };
}

export function needSources(run: Run, steps: readonly Step[]): void {
  if (run.head.open || !run.part) return;
  const ids = steps.flatMap((step) => sourcesOf(step.definition.args));
  need(run, "steps", ids);
}

export function isGated(run: Run, { requires_approval, tool }: Step["definition"]): boolean {
  return requires_approval === true || (tool !== undefined && toolNamed(run, tool).requires_approval === true);
}

/** The catalog, in which to look for `name`. An open run that never declared one may call anything, as a write. */
export function callableTools(run: Run, name: string | undefined): ReadonlyMap<string, Tool> {
  const undeclared = run.head.open && run.catalog.present.length + run.catalog.former.length === 0;
  return undeclared && name !== undefined ? new Map([[name, toolNamed(run, name)]]) : toolsOf(run);
}
