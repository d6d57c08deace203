import { beforeAll, expect, test } from "vitest";
import { SYSTEM } from "../../lib/core/actor";
import { randomId } from "../../lib/server/random-id";
import { storeNewRun } from "../../lib/server/runs/create-run";
import { ok } from "../../test/support/api-kit";
import { agent, operator, reviewer, TestRun } from "../../test/support/run-kit";
import { describeOnDatabases } from "../../test/support/server";

const MINUTE = 60_000;
const DAY = 86_400_000;

/** Each history has a day of January 2030 to itself, so that the answer for that day is known. */
function onDay(day: number, steps: object[]) {
  const run = new TestRun({ steps });
  run.run.head.id = randomId("run");
  run.wait((day - 1) * DAY);
  return run;
}

const looks = (amount: number) => Array.from({ length: amount }, (_, index) => ({ id: `s${index}`, tool: "look" }));

function escalations() {
  const run = onDay(1, [...looks(5), { id: "save", tool: "save" }]);
  const errors = ["No order 17", "No order 18", "No order 19", "Bad\0key", "Bad\0key"];
  for (const [index, task] of run.next().entries()) {
    run.fail(task, index < 5 ? { message: errors[index], kind: "invalid" } : { kind: "timeout" });
  }
  // Decided after 30 s, 5 min, 20 min and 26 h. One is closed by the run's end, which nobody decided.
  for (const ms of [30_000, 270_000, 15 * MINUTE, 26 * 60 * MINUTE - 20 * MINUTE]) {
    run.wait(ms);
    run.resolve(run.open[0], "skip");
  }
  run.resolve(run.open[0], "abort");
  return [run];
}

function sentences() {
  const operations = [{ operation: "SKIP", target_step_id: "s0" }];
  const DRAFTS = {
    patch: { kind: "operations", operations },
    question: { kind: "question", question: "Which?" },
    failure: { kind: "failed", problem: "No luck" },
  };
  const history = (...moves: string[]) => {
    const run = onDay(4, looks(2));
    const drafter = moves.includes("valid") || moves.includes("invalid") ? "model" : "rules";
    run.give(operator, {
      type: "override",
      override: { type: "REDIRECTION", instruction: "Skip" },
      drafter,
      maxSteps: 9,
    });
    const patchId = run.run.head.override_id!;
    let number = 0;
    for (const move of moves) {
      const patch = run.patch({ id: patchId });
      if (move === "valid" || move === "invalid") {
        const errors = move === "valid" ? [] : [{ code: "x", path: "", message: "x" }];
        const usage =
          move === "valid" ? { input_tokens: 100, output_tokens: 10 } : { input_tokens: null, output_tokens: null };
        const about = { model: "m", prompt: "plan-patch", prompt_hash: "h", reply: "\0", input: [] };
        const modelTry = { ...about, ...usage, number: ++number, errors, duration_ms: move === "valid" ? 200 : 1000 };
        run.give(SYSTEM, { type: "record_try", patchId, modelTry });
      } else if (move in DRAFTS) {
        run.give(SYSTEM, { type: "accept_draft", patchId, round: patch.round, draft: DRAFTS[move], source: drafter });
        number = 0;
      } else if (move === "clarify") run.give(operator, { type: "clarify", patchId, answer: "The first" });
      else if (move === "approve") run.approve(patch);
      else if (move === "reject") run.give(reviewer, { type: "reject", patchId, note: "No" });
      else run.give(operator, { type: "abort", note: null });
    }
    return run;
  };
  const byHand = onDay(4, looks(2));
  byHand.approve(byHand.propose(operations));
  return [
    history("valid", "patch", "approve"),
    history("valid", "patch", "clarify", "invalid", "valid", "patch", "approve"),
    history("valid", "patch", "abort"),
    history("invalid", "valid", "patch", "reject"),
    history("valid", "question", "clarify", "valid", "patch", "approve"),
    history("invalid", "invalid", "failure", "reject"),
    history("patch", "approve"),
    byHand,
  ];
}

function backtracks() {
  const steps = [
    { id: "choose", branches: ["a", "b", "c"] },
    ...["a", "b", "c"].map((branch) => ({ id: branch, tool: "look", branch })),
  ];
  const [twice, once, unfinished] = [onDay(6, steps), onDay(6, steps), onDay(6, steps)];
  for (const run of [twice, once, unfinished, twice]) run.fail(run.next()[0], { kind: "invalid" });
  twice.finish();
  once.finish();
  return [twice, once, unfinished];
}

function heldOutputs() {
  const run = onDay(
    8,
    looks(6).map((step) => ({ ...step, expect: { type: "object", required: ["total"] } })),
  );
  for (const task of run.next()) run.succeed(task, { other: 1 });
  run.wait(3 * DAY);
  for (const action of ["accept", "accept", "retry", "skip"]) run.resolve(run.open[0], action);
  run.resolve(run.open[0], "provide_output", { output: { total: 1 } });
  return [run];
}

describeOnDatabases("insights", (getServer) => {
  const days = (first: number, last = first) => `from=2030-01-0${first}&to=2030-01-0${last}`;
  const read = (query: string) => ok(getServer().operator.get(`/insights?${query}`));

  beforeAll(async () => {
    const { services } = getServer();
    await services.database.transaction(async (tx) => {
      for (const { run, events, now } of [...escalations(), ...sentences(), ...backtracks(), ...heldOutputs()])
        await storeNewRun(tx, { ...services, actor: agent }, run, events, now);
    });
  });

  test("count escalations by reason, tool and cause, and the history lists the same ones", async () => {
    const { escalations: counted, period_s } = await read(days(1, 3));
    expect(period_s).toBe(86_400);
    expect(counted).toMatchObject({
      total: 6,
      unresolved: 0,
      over_time: [6, 0, 0],
      by_reason: [
        { reason: "NON_RETRYABLE_ERROR", count: 5 },
        { reason: "OUTCOME_UNKNOWN", count: 1 },
      ],
      by_tool: [
        { tool: "look", count: 5 },
        { tool: "save", count: 1 },
      ],
      by_cause: [
        { count: 3, example: expect.stringContaining("No order") },
        { count: 2, example: "Bad\0key" },
        { count: 1 },
      ],
    });
    const behind = `/audit?${days(1, 3)}&type=escalation.opened&fingerprint=${counted.by_cause[0].fingerprint}`;
    expect((await ok(getServer().operator.get(behind))).data).toHaveLength(3);
  });

  test("time only what people decided, on the day that they did", async () => {
    expect((await read(days(1, 2))).time_to_decide).toEqual({
      total: 5,
      median_ms: 20 * MINUTE,
      p90_ms: 26 * 60 * MINUTE,
      bands: [1, 0, 1, 1, 0, 0, 2],
    });
    expect((await read(days(1))).time_to_decide).toMatchObject({ total: 3, median_ms: 5 * MINUTE });
  });

  test("follow each sentence through its first round and to its decision", async () => {
    expect(await read(days(4))).toMatchObject({
      first_try: { valid: 3, repaired: 1, asked: 1, failed: 1 },
      approval: { unchanged: 3, refined: 1, rejected: 1 },
    });
  });

  test("add up the model's tokens and time, and say how many tries had no count", async () => {
    expect((await read(days(3, 5))).model).toEqual({
      over_time: [0, 770, 0],
      by_procedure: [
        {
          procedure: "plan-patch",
          tries: 11,
          valid: 7,
          uncounted: 4,
          prompt_tokens: 700,
          completion_tokens: 70,
          total_ms: 5400,
          median_ms: 200,
        },
      ],
    });
  });

  test("count only the alternatives that have ended", async () => {
    expect((await read(days(6))).backtracks).toEqual({ succeeded: 2, failed: 1 });
  });

  test("follow a held output to its decision, even past the range", async () => {
    const { held_outputs, escalations: counted } = await read(days(8));
    expect(held_outputs).toEqual({ accepted: 2, retried: 1, replaced: 1, dropped: 1, undecided: 1 });
    expect(counted.unresolved).toBe(1);
  });

  test("measure nothing where nothing happened", async () => {
    expect(await read(days(9))).toMatchObject({
      period_s: 3600,
      escalations: { total: 0, over_time: Array(24).fill(0), by_reason: [], by_tool: [], by_cause: [] },
      time_to_decide: { total: 0, median_ms: null, p90_ms: null },
      first_try: { valid: 0, repaired: 0, asked: 0, failed: 0 },
      held_outputs: { accepted: 0, undecided: 0 },
      model: { by_procedure: [] },
    });
  });

  test("take any range in a bounded number of periods, and refuse one that runs backwards", async () => {
    const { escalations: ever } = await read("from=0001-01-01&to=9999-12-31");
    expect(ever.over_time.length).toBeLessThanOrEqual(120);
    expect(ever.over_time.filter(Boolean)).toEqual([ever.total]);
    expect((await read("")).escalations.over_time).toHaveLength(30);
    expect(
      (await read("from=2030-10-26T00:00:00%2B02:00&to=2030-10-28T23:59:59.999%2B01:00")).escalations.over_time,
    ).toHaveLength(3);
    expect((await getServer().operator.get(`/insights?${days(2, 1)}`)).body.code).toBe("invalid_range");
  });
});
