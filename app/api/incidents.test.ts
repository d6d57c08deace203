import { expect, test } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { describeOnDatabases } from "../../test/support/server";

describeOnDatabases("incidents", (getServer) => {
  /** Runs that are stuck on one cause, each with its own order number. */
  async function stuck(cause: string, count: number, step = {}) {
    const runs = [];
    for (let order = 100; order < 100 + count; order++) {
      const steps = [{ id: `step_${order}`, tool: "save", args: { order, region: "us" }, ...step }];
      const run = await startRun(getServer(), { goal: cause, steps });
      if (!("requires_approval" in step))
        await run.fail(await run.take(), { kind: "auth", message: `${cause} for order ${order}` });
      runs.push({ ...run, item: await run.escalation() });
    }
    return { runs, path: `/incidents/${runs[0]!.item.fingerprint}` };
  }
  const counts = async (query) =>
    (await ok(getServer().operator.get(`/incidents?${query}`))).data.map(({ count }) => count);

  test("fold one cause into one row, most urgent first, a page at a time", async () => {
    const { auditor } = getServer();
    const mild = await stuck("Folded gently", 3, { tool: "look" });
    const grave = await stuck("Folded badly", 2, { tool: "pay" });
    const first = await ok(auditor.get("/incidents?q=folded&limit=1"));
    expect(first).toMatchObject({
      total: { incidents: 2, escalations: 5 },
      data: [{ count: 2, runs: 2, urgency: "HIGH", lead: grave.runs[0]!.item }],
    });
    const second = await ok(auditor.get(`/incidents?q=folded&limit=1&cursor=${first.next_cursor}`));
    expect(second).toMatchObject({ data: [await ok(auditor.get(mild.path))], next_cursor: null });
    expect(await ok(auditor.get("/incidents?q=nothing%00like+it"))).toMatchObject({
      data: [],
      total: { incidents: 0 },
    });
  });

  test("one decision resolves those that were seen, each on its own record, and lists those that it did not fit", async () => {
    const server = getServer();
    const { runs, path } = await stuck("Locked out", 5);
    const [plain, claimed, done, , unseen] = runs;
    const stranger = (await stuck("Another cause", 1)).runs[0]!;
    await ok(server.reviewer.post(`/escalations/${claimed!.item.id}/claim`));
    await done!.resolve(done!.item, "skip");
    const items = [...runs.slice(0, 4), plain!, stranger]
      .map(({ item: { id } }) => ({ id }))
      .concat({ id: "nonsense" });
    const answer = await ok(server.operator.post(`${path}/resolve`, { action: "retry", note: "Key renewed", items }));
    expect(answer.done.map(({ run_id }) => run_id)).toEqual([plain!.id, runs[3]!.id]);
    expect(answer.failed.map(({ code }) => code)).toEqual([
      "already_claimed",
      "already_resolved",
      "not_in_incident",
      "not_found",
    ]);
    expect(await plain!.next()).toMatchObject({ action: "execute", guidance: [{ text: "Key renewed" }] });
    expect(await plain!.events()).toContainEqual(
      expect.objectContaining({ type: "escalation.resolved", actor: expect.objectContaining({ role: "operator" }) }),
    );
    expect(await unseen!.open()).toHaveLength(1);
    await expectReplayToMatch(server, plain!.id);
  });

  test("a bulk approval takes each call's digest, and a reviewer where one does", async () => {
    const { operator, reviewer } = getServer();
    const { runs, path } = await stuck("Gated", 3, { tool: "purge", requires_approval: true });
    const items = runs.map(({ item: { id, digest } }, index) => ({ id, digest: [digest, "stale", null][index] }));
    const codes = async (person) =>
      (await ok(person.post(`${path}/resolve`, { action: "approve", items }))).failed.map(({ code }) => code);
    expect(await codes(operator)).toEqual(Array(3).fill("reviewer_required"));
    expect(await codes(reviewer)).toEqual(["stale_digest", "missing_field"]);
    expect(await Promise.all(runs.map(async (run) => (await run.next()).action))).toEqual(["execute", "wait", "wait"]);
  });

  test("an action that needs a reviewer is only proposed, and aborting settles a run's other items", async () => {
    const { operator } = getServer();
    const run = await startRun(getServer(), { steps: ["a", "b"].map((id) => ({ id, tool: "pay" })) });
    for (const task of (await run.next({ max: 2 })).tasks)
      await run.fail(task, { kind: "auth", message: "Twice in one" });
    const path = `/incidents/${(await run.escalation()).fingerprint}`;
    const skipped = await ok(operator.post(`${path}/resolve`, { action: "skip" }));
    expect(skipped.done.map(({ awaiting_review }) => awaiting_review)).toEqual(
      Array(2).fill(expect.stringMatching(/^pat_/)),
    );
    expect(await ok(operator.post(`${path}/resolve`, { action: "abort" }))).toMatchObject({
      done: [{}, {}],
      failed: [],
    });
    expect((await operator.get(path)).status).toBe(404);
  });

  test("a patch for one run is proposed to the others with their own values, and becomes a precedent", async () => {
    const { operator } = getServer();
    const { runs, path } = await stuck("Region closed", 4);
    const [first, second, third, last] = runs;
    const pattern = await first!.override({ step_id: "step_100", instruction: "set region to eu" });
    const items = [first, second, third].map((run) => ({ id: run!.item.id }));
    const { patches, failed } = await ok(operator.post(`${path}/overrides`, { patch_id: pattern.id, items }));
    expect([patches.length, patches[0].id, failed]).toEqual([3, pattern.id, []]);
    expect((await second!.next()).action).toBe("wait");

    const approvals = patches.map(({ id, digest }, index) => ({ id, digest: index === 2 ? "stale" : digest }));
    expect(await ok(operator.post("/patches/approve", { items: approvals }))).toMatchObject({
      done: [{}, {}],
      failed: [{ code: "stale_digest" }],
    });
    const task = await second!.take();
    expect(task.args).toEqual({ order: 101, region: "eu" });
    await second!.succeed(task);
    await ok(operator.post("/patches/reject", { items: [{ id: patches[2].id }], note: "Not this one" }));
    await third!.resolve(third!.item, "provide_output", { output: { saved: false } });

    expect((await ok(operator.get(`/escalations/${last!.item.id}/precedents`))).data).toMatchObject([
      { action: "provide_output", output: { saved: false }, times: 1, reusable: true },
      {
        action: "patched",
        by: { name: "operator@example.com" },
        patch: { instruction: "set region to eu" },
        times: 2,
        outcomes: { succeeded: 1, aborted: 0, unfinished: 1 },
      },
    ]);
    const elsewhere = await stuck("No such precedent", 1);
    expect((await operator.post(`${elsewhere.path}/overrides`, { patch_id: pattern.id })).body.code).toBe(
      "not_a_precedent",
    );
  });

  test("are claimed, assigned, snoozed and commented on, and the filters follow", async () => {
    const server = getServer();
    const { operator, reviewer, admin, agent } = server;
    const { runs, path } = await stuck("Handed over", 3);
    const one = `/escalations/${runs[0]!.item.id}`;
    const people = (await ok(operator.get("/people"))).data;
    const idOf = (role) => people.find(({ name }) => name === `${role}@example.com`).id;
    await ok(admin.put("/policy", { queues: [{ name: "billing" }] }));

    await ok(operator.post(`${path}/claim`));
    await ok(operator.post(`${one}/assign`, { user_id: idOf("reviewer"), note: "Yours \u0000" }));
    expect([await counts("q=handed&claimed_by=me"), await counts(`claimed_by=${idOf("reviewer")}&q=handed`)]).toEqual([
      [2],
      [1],
    ]);
    expect((await operator.post(`${one}/resolve`, { action: "retry" })).status).toBe(409);
    expect(await ok(operator.post(`${path}/assign`, { queue: "billing" }))).toMatchObject({
      failed: [{ code: "already_claimed" }],
    });
    expect(await counts("queue=billing&claimed_by=nobody")).toEqual([2]);
    expect((await ok(operator.get("/queues"))).data).toMatchObject([
      { name: "default" },
      { name: "billing", escalations: 2 },
    ]);
    const wrong = await reviewer.post(`${one}/assign`, { user_id: idOf("auditor"), queue: "nowhere" });
    expect(wrong.body.errors.map(({ code }) => code)).toEqual(["unknown_queue", "cannot_decide"]);

    await ok(reviewer.post(`${path}/snooze`, { until: new Date(Date.now() + 3_600_000).toISOString() }));
    await ok(reviewer.post(`${one}/snooze`, { until: null }));
    expect([
      await counts("q=handed&snoozed=true"),
      await counts("q=handed&snoozed=false"),
      await counts("q=handed"),
    ]).toEqual([[2], [1], [3]]);
    expect((await reviewer.post(`${one}/snooze`, { until: "2020-01-01T00:00:00Z" })).status).toBe(422);

    const { comments } = await ok(operator.post(`${one}/comments`, { text: "Any news?" }));
    expect(comments.map(({ text }) => text)).toEqual(["Yours \u0000", "Any news?"]);
    expect((await ok(agent.get(one))).comments).toEqual([]);
    await expectReplayToMatch(server, runs[0]!.id);
  });

  test("what was resolved is listed latest first, a page at a time", async () => {
    const { runs } = await stuck("Looked back on", 3);
    for (const run of [runs[1]!, runs[0]!]) await run.resolve(run.item, "retry");
    const page = (cursor) =>
      ok(getServer().auditor.get(`/escalations?q=looked+back&order=resolved&limit=1&cursor=${cursor}`));
    const first = await page("");
    expect([first, await page(first.next_cursor)]).toMatchObject([
      { data: [{ id: runs[0]!.item.id }] },
      { data: [{ id: runs[1]!.item.id }], next_cursor: null },
    ]);
  });

  test("a saved view is its owner's, unless it is shared", async () => {
    const { operator, reviewer, admin } = getServer();
    const names = async (person) => (await ok(person.get("/views"))).data.map(({ name, query }) => `${name} ${query}`);
    await ok(operator.post("/views", { name: "Mine", query: "claimed_by=me" }));
    await ok(operator.post("/views", { name: "Mine", query: "claimed_by=me&overdue=true" }));
    const shared = await ok(operator.post("/views", { name: "Billing", query: "queue=billing", shared: true }));
    expect([await names(operator), await names(reviewer)]).toEqual([
      ["Billing queue=billing", "Mine claimed_by=me&overdue=true"],
      ["Billing queue=billing"],
    ]);
    expect((await reviewer.post(`/views/${shared.id}/remove`)).status).toBe(403);
    await ok(admin.post(`/views/${shared.id}/remove`));
    expect(await names(reviewer)).toEqual([]);
  });
});
