import { expect, test } from "vitest";
import { ok, startRun } from "../../test/support/api-kit";
import { describeOnDatabases } from "../../test/support/server";

describeOnDatabases("the queue", (getServer) => {
  async function stuck(tool, more = {}, message = "No access") {
    const run = await startRun(getServer(), { steps: [{ id: "a", tool }], ...more });
    await run.fail(await run.take(), { kind: "auth", message });
    return { run, escalation: await run.escalation() };
  }

  test("comes most urgent first and then oldest, a page at a time", async () => {
    const ids: string[] = [];
    for (const [tool, risk_level] of [
      ["look", "low"],
      ["pay", "low"],
      ["save", "low"],
      ["pay", "high"],
      ["pay", "low"],
    ]) {
      ids.push((await stuck(tool, { goal: "In order", risk_level })).escalation.id);
    }
    const seen: string[] = [];
    let cursor = "";
    do {
      const page = await ok(getServer().auditor.get(`/escalations?q=in+ORDER&limit=2&cursor=${cursor}`));
      seen.push(...page.data.map(({ id }) => id));
      cursor = page.next_cursor;
    } while (cursor);
    expect(seen).toEqual([3, 1, 4, 2, 0].map((index) => ids[index]));
  });

  test("is searched for the very text that is typed", async () => {
    const { escalation } = await stuck("look", {}, 'Disk "C:\\" 100% full');
    const found = async (q) =>
      (await ok(getServer().operator.get(`/escalations?q=${encodeURIComponent(q)}`))).data.map(({ id }) => id);
    expect([await found('"C:\\" 100%'), await found("Disk%full"), await found("D_sk")]).toEqual([
      [escalation.id],
      [],
      [],
    ]);
  });

  test("lets only the person who claimed an item decide it, until it is released", async () => {
    const { operator, reviewer } = getServer();
    const { run, escalation } = await stuck("look");
    const path = `/escalations/${escalation.id}`;
    expect(await ok(reviewer.post(`${path}/claim`))).toMatchObject({
      status: "claimed",
      claimed_by: { role: "reviewer" },
    });
    for (const [action, body] of [["claim"], ["release"], ["resolve", { action: "retry" }]]) {
      expect((await operator.post(`${path}/${action}`, body)).body).toMatchObject({
        status: 409,
        code: "already_claimed",
      });
    }
    await ok(reviewer.post(`${path}/release`));
    expect((await run.resolve(escalation, "retry")).escalation.status).toBe("resolved");
  });

  test("gives an item to one of two people who decide at once, and tells the other why not", async () => {
    const { operator, reviewer } = getServer();
    const path = `/escalations/${(await stuck("look")).escalation.id}/resolve`;
    const replies = await Promise.all([
      operator.post(path, { action: "retry" }),
      reviewer.post(path, { action: "skip" }),
    ]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(replies.find(({ status }) => status === 409)!.body.detail).toContain("@example.com resolved this");
  });

  test("refuses an action that does not fit, and names those that do", async () => {
    const { escalation } = await stuck("look");
    const { status, body } = await getServer().operator.post(`/escalations/${escalation.id}/resolve`, {
      action: "accept",
    });
    expect([status, body.detail]).toEqual([422, expect.stringContaining("retry, skip, provide_output")]);
  });

  test("keeps an item open while its action waits for a reviewer", async () => {
    const { run, escalation } = await stuck("pay");
    const answer = await run.resolve(escalation, "provide_output", { output: { id: 7 }, note: "Paid by hand" });
    expect(answer).toMatchObject({
      escalation: { status: "open", patch_id: answer.patch.id },
      patch: { status: "proposed", risk: "high" },
    });
    await run.approve(answer.patch);
    expect(await run.read()).toMatchObject({
      status: "succeeded",
      steps: [{ output: { id: 7 } }],
      guidance: [{ text: "Paid by hand" }],
    });
    expect(await run.open()).toEqual([]);
  });

  test("keeps an item across a restart, and finished work with it", async () => {
    const server = getServer();
    const steps = [
      { id: "email", tool: "save" },
      { id: "refund", tool: "pay", depends_on: ["email"], requires_approval: true },
    ];
    const run = await startRun(server, { steps });
    await run.succeed(await run.take());
    const gate = await run.escalation();
    await server.restart();
    await run.resolve(gate, "approve", {}, server.reviewer);
    expect([(await run.take()).step_id, (await run.read()).steps[0].attempts]).toEqual(["refund", 1]);
  });
});
