import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TestRun } from "../../../test/support/run-kit";
import { packageRoot } from "../../package-root";

const FOLDER = join(packageRoot, "..", "shared", "data", "search-trees");
const files = existsSync(FOLDER) ? readdirSync(FOLDER) : [];
const GAVE_ANSWER = 3;

/** A ToolBench search as a plan: each call is a step, and each node with several children a decision point. */
function planOf(root) {
  const steps: any[] = [];
  const nodes = new Map();
  const visit = (node, tool, after: string | undefined, branch: string | undefined) => {
    const add = (fields) => {
      const id = `n${steps.length}`;
      steps.push({ id, branch, depends_on: after ? [after] : [], ...fields });
      after = id;
      return id;
    };
    if (node.node_type === "Action") tool = node.description;
    if (node.node_type === "Action Input" && tool) nodes.set(add({ tool, args: { input: node.description } }), node);
    else if (node.children.length === 0) nodes.set(add({ tool: "think" }), node);
    if (node.children.length === 1) return visit(node.children[0], tool, after, branch);
    const branches = node.children.map((_, index) => `n${steps.length}-${index}`);
    if (branches.length > 0) add({ branches });
    node.children.forEach((child, index) => visit(child, tool, undefined, branches[index]));
  };
  visit(root, undefined, undefined, undefined);
  const tools = [...new Set(steps.flatMap(({ tool }) => tool ?? []))].map((name) => ({ name, effect: "read" }));
  return { plan: { tools, steps }, nodes };
}

function replay(search, max_backtracks: number) {
  const { plan, nodes } = planOf(search.tree.tree);
  const run = new TestRun({ ...plan, goal: search.answer_generation.query, max_backtracks });
  const visited: string[] = [];
  while (run.status === "running") {
    const [task] = run.next(1);
    const node = nodes.get(task!.step_id);
    visited.push(task!.step_id);
    if (node.children.length === 0 && node.observation_code !== GAVE_ANSWER) run.deadEnd(task!.step_id, "Gave up");
    else run.succeed(task, node.observation);
    // The recorded agent went on whatever a call returned.
    if (run.open[0]?.reason === "PARTIAL_FAILURE") run.resolve(run.open[0], "accept");
  }
  return { run, visited, calls: [...nodes.keys()], last: nodes.get(visited.at(-1)) };
}

describe.skipIf(files.length === 0)("recorded searches (from ../shared/data/search-trees)", () => {
  test.each(files.length > 0 ? files : ["none"])("%s ends as it did, or with a person", (file) => {
    const search = JSON.parse(readFileSync(join(FOLDER, file), "utf8"));
    const { run, visited, calls, last } = replay(search, 100);
    expect(visited).toEqual(calls.slice(0, visited.length));
    if (run.status === "succeeded") expect(last.observation_code).toBe(GAVE_ANSWER);
    else expect([run.open[0]!.reason, visited]).toEqual(["DEAD_END", calls]);
    if (search.win) expect(run.status).toBe("succeeded");
    if (search.answer_generation.finish_type === "give_up") expect(run.status).toBe("waiting");

    const budgeted = replay(search, 3).run;
    if (run.run.brief.backtracks.filter(({ status }) => status === "applied").length <= 3)
      expect(budgeted.status).toBe(run.status);
    else expect(budgeted.recovery.review_rationale).toContain("budget");
  });
});
