import { isJsonObject, mapJson, stableJson, type Json, type JsonObject } from "../../lib/core/json";
import { closure } from "../../lib/core/plan/graph";
import { isReference, readReference } from "../../lib/core/plan/references";
import { allSteps } from "../../lib/core/run/lookup";
import { resolveArgs } from "../../lib/core/run/resolve-args";
import type { Run, Step } from "../../lib/core/run/state";

export interface Differences {
  /** The steps that are not as they should be, by their ids in the wanted plan. */
  steps: string[];
  /** Those of them that should have been left alone, or not added. */
  needless: string[];
}

/**
 * Compares what two patched runs will do. These make no difference: titles, the ids of new steps, skipping or deleting,
 * changing or replacing, a value or a reference to it, `2` or `"2"`, letter case, and waiting for finished work.
 */
export function comparePlans(before: Run, wanted: Run, got: Run): Differences {
  const [oldSteps, wantedSteps, gotSteps] = [stepsInPlay(before), stepsInPlay(wanted), stepsInPlay(got)];
  const renamed = pairNewSteps(before, wanted, got);
  const asWanted = (id: string): string => renamed.get(id) ?? (before.steps.has(id) ? id : `${id} (new)`);
  const paired = new Map([...gotSteps].map(([id, step]) => [asWanted(id), step]));

  const waitsRightly = (id: string, should: Step, does: Step): boolean => {
    if (should.dependencies.join() === does.dependencies.map(asWanted).join()) return true;
    const [needed, awaited] = [waitsFor(wanted, should), waitsFor(got, does).map(asWanted)];
    // Where a new step goes is seldom said in full, so it may wait for more, and more may wait for it.
    const extra = awaited.filter((other) => !needed.includes(other) && oldSteps.has(other) && oldSteps.has(id));
    return extra.length === 0 && needed.every((other) => awaited.includes(other));
  };
  const steps = [...new Set([...wantedSteps.keys(), ...paired.keys()])].filter((id) => {
    const [should, does] = [wantedSteps.get(id), paired.get(id)];
    return (
      !should || !does || workOf(wanted, should) !== workOf(got, does, asWanted) || !waitsRightly(id, should, does)
    );
  });
  const needless = steps.filter((id) => {
    const [was, should] = [oldSteps.get(id), wantedSteps.get(id)];
    if (!was || !should) return !was && !should;
    return workOf(before, was) === workOf(wanted, should) && was.dependencies.join() === should.dependencies.join();
  });
  return { steps, needless };
}

/** Arguments as text that is the same when they mean the same. */
export function meaningOf(run: Run, args: JsonObject, rename = (id: string): string => id): string {
  const plain = (value: Json): Json | undefined => {
    if (isReference(value)) return { ...value, $from: readReference(value).from.map(rename) };
    return isJsonObject(value) || Array.isArray(value) ? undefined : String(value).trim().toLowerCase();
  };
  return stableJson(mapJson(resolveArgs(args, (id) => run.steps.get(id)).args, plain));
}

function stepsInPlay(run: Run): Map<string, Step> {
  return new Map([...run.steps].filter(([, step]) => step.status !== "skipped"));
}

/** Gives each step that `got` adds the id of a wanted step that it lacks, with the same call or else the same tool. */
function pairNewSteps(before: Run, wanted: Run, got: Run): Map<string, string> {
  const present = stepsInPlay(got);
  const lacking = new Map([...stepsInPlay(wanted)].filter(([id]) => !before.steps.has(id) || !present.has(id)));
  const added = allSteps(got).filter(({ definition }) => !before.steps.has(definition.id));
  const pairs = new Map<string, string>();
  for (const traitOf of [workOf, (_: Run, step: Step) => step.definition.tool]) {
    for (const step of added.filter(({ definition }) => !pairs.has(definition.id))) {
      const [id] = [...lacking].find(([, other]) => traitOf(wanted, other) === traitOf(got, step)) ?? [];
      if (id === undefined) continue;
      pairs.set(step.definition.id, id);
      lacking.delete(id);
    }
  }
  return pairs;
}

function workOf(run: Run, { definition, status, output, live_branch }: Step, rename?: (id: string) => string): string {
  const { id, title, depends_on, args, requires_approval = false, ...rest } = definition;
  const given = status === "succeeded" ? meaningOf(run, { output }) : null;
  return stableJson([rest, meaningOf(run, args, rename), requires_approval, status, given, live_branch]);
}

function waitsFor(run: Run, step: Step): string[] {
  const earlier = closure(step.dependencies, (id) => run.steps.get(id)?.dependencies);
  return [...earlier].filter((id) => !["succeeded", "skipped"].includes(run.steps.get(id)?.status ?? ""));
}
