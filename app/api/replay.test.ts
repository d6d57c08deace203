import { expect, test } from "vitest";
import { storeLongRun } from "../../bench/long-run";
import { ok, startRun } from "../../test/support/api-kit";
import { describeOnAnyDatabase } from "../../test/support/server";

describeOnAnyDatabase("replay, stories and evidence", (getServer) => {
  const get = (path: string) => ok(getServer().auditor.get(path));
  const typesOf = async (query: string) => (await get(`/audit?${query}`)).data.map(({ type }) => type);
  const fail = async (run) => run.fail(await run.take(), { kind: "invalid" });
  const modify = (step_id: string, new_step_definition: object) => ({
    step_id,
    operations: [{ operation: "MODIFY", target_step_id: step_id, new_step_definition }],
  });

  async function tamper(sql: string, ...params: unknown[]) {
    await getServer().services.database.transaction(async (tx) => {
      await tx.query("ALTER TABLE audit_blob DISABLE TRIGGER append_only");
      await tx.query(sql, params);
      await tx.query("ALTER TABLE audit_blob ENABLE ALWAYS TRIGGER append_only");
    });
  }

  test("a replay gives the run and its steps as the API gave them at the time", async () => {
    const server = getServer();
    const run = await startRun(server, {
      steps: [
        { id: "a", tool: "look" },
        { id: "b", tool: "look", args: { from: { $from: "a" } } },
      ],
    });
    const past: any[] = [];
    const remember = async () => {
      const { last_seq: seq } = await get(`${run.path}/timeline`);
      past.push({ seq, then: await run.read(), step: await get(`${run.path}/steps/b`) });
    };
    await remember();
    const { attempt_id } = await run.take();
    await remember();
    const output = String.raw`{"id":3544790567247868102,"text":"a\u0000b"}`;
    await ok(server.agent.post(`/attempts/${attempt_id}/result`, `{"ok":true,"output":${output}}`));
    await fail(run);
    await remember();
    const patch = await run.override(modify("b", { id: "b", tool: "upsert" }));
    await remember();
    await run.approve(patch);
    await run.succeed(await run.take());
    await remember();

    for (const { seq, then, step } of past.toReversed()) {
      expect(await get(`${run.path}/replay?seq=${seq}`)).toEqual({
        seq,
        run: { ...then, last_seen_at: expect.any(String) },
      });
      expect(await get(`${run.path}/replay/steps/b?seq=${seq}`)).toEqual(step);
    }
    expect((await server.operator.get(`${run.path}/replay`)).text).toContain(output);
    expect((await get(`${run.path}/replay?outputs=false`)).run.steps).toMatchObject([
      { output: null },
      { output: null },
    ]);
    expect((await get(`${run.path}/timeline`)).moments.map(({ type }) => type)).toEqual([
      "escalation.opened",
      "patch.applied",
      "escalation.resolved",
    ]);
  });

  test("a long run is right at any position, whichever were asked for before", async () => {
    const id = await storeLongRun(getServer().services, 550, 1);
    const finishedAt = async (seq: number) => (await get(`/runs/${id}/replay?seq=${seq}`)).run.finished_step_count;
    const expected = (seq: number) => Math.floor((seq - 1) / 2);
    const together = [1101, 1003, 700];
    expect(await Promise.all(together.map(finishedAt))).toEqual(together.map(expected));
    for (const seq of [499, 500, 501, 1000, 999, 3, 1102]) expect(await finishedAt(seq)).toBe(expected(seq));
  });

  test("a position that the run does not have is refused, and so is a record with a hole in it", async () => {
    const { auditor } = getServer();
    const run = await startRun(getServer(), { steps: [{ id: "a", tool: "save" }] });
    await run.succeed(await run.take());
    for (const seq of ["0", "5", "x", "1e12"])
      expect((await auditor.get(`${run.path}/replay?seq=${seq}`)).status).toBe(422);
    expect((await auditor.get(`${run.path}/replay/steps/ghost`)).status).toBe(404);
    expect((await auditor.get("/runs/run_none/replay")).status).toBe(404);

    const { content_hash } = (await run.events())[2].data;
    await tamper(`UPDATE audit_blob SET content = '{"output":1,"effects":[]}' WHERE hash = $1`, content_hash);
    expect((await get(`${run.path}/evidence`)).verification).toMatchObject({ ok: false, first_fault: { seq: 3 } });
    await tamper("DELETE FROM audit_blob WHERE hash = $1", content_hash);
    expect((await get(`${run.path}/replay?seq=2`)).run.steps[0].status).toBe("running");
    expect((await auditor.get(`${run.path}/replay?seq=3`)).body).toMatchObject({
      code: "record_incomplete",
      detail: expect.stringContaining("event 3"),
    });
  });

  test("a story has the patch that was rejected too, and not the escalation next to it", async () => {
    const server = getServer();
    const run = await startRun(server, { steps: ["a", "b"].map((id) => ({ id, tool: "look" })) });
    await fail(run);
    await fail(run);
    const { id } = await run.escalation(({ step_id }) => step_id === "a");
    const rejected = await run.override(modify("a", { id: "a", tool: "save" }));
    await ok(server.reviewer.post(`/patches/${rejected.id}/reject`, { note: "No" }));
    const both = await run.override({
      operations: ["a", "b"].map((target_step_id) => ({ operation: "SKIP", target_step_id })),
    });
    await run.approve(both);

    const proposal = ["patch.requested", "patch.proposed"];
    const applied = [...proposal, "patch.approved", "patch.applied"];
    const story = ["escalation.opened", ...proposal, "patch.rejected", ...applied, "escalation.resolved"];
    expect(await typesOf(`story=${id}`)).toEqual(story);
    expect(await typesOf(`story=${rejected.id}`)).toEqual(story);
    expect(await typesOf(`story=${both.id}&type=escalation.opened`)).toHaveLength(2);
    expect(await typesOf("story=nonsense")).toEqual([]);
    expect(await typesOf(`run_id=${run.id}&where=step_id=a,action=patched&actor_type=user`)).toEqual([
      "escalation.resolved",
    ]);
    expect((await server.auditor.get("/audit?where=step_id")).status).toBe(422);
  });

  test("the evidence ties each side effect to the approval of that very call, and masks secrets", async () => {
    const server = getServer();
    const run = await startRun(server, {
      constraints: ["Be careful"],
      steps: [
        { id: "look", tool: "look" },
        { id: "pay", tool: "pay", args: { amount: 40, api_key: "test-secret-123" }, requires_approval: true },
      ].map((step, index) => ({ ...step, depends_on: index ? ["look"] : [] })),
    });
    await run.succeed(await run.take());
    const gate = await run.escalation();
    await run.resolve(gate, "approve", { note: "Checked" }, server.reviewer);
    await fail(run);
    const patch = await run.override(
      modify("pay", { id: "pay", tool: "pay", args: { amount: 4 }, requires_approval: false }),
    );
    await run.approve(patch);
    await run.take();

    const { text, body } = await server.auditor.get(`${run.path}/evidence`);
    const events = await run.events();
    const seqOf = (wanted: string) => events.find(({ type }) => type === wanted).seq;
    expect(body).toMatchObject({
      asked: { goal: "A goal", constraints: ["Be careful"] },
      head: { seq: events.length, hash: events.at(-1).hash },
      verification: { ok: true },
      calls: [
        {
          args: { amount: 40 },
          effect: "financial",
          outcome: "failed",
          approval_seq: seqOf("step.approved"),
          patch_seq: null,
        },
        { args: { amount: 4 }, outcome: "unknown", approval_seq: null, patch_seq: seqOf("patch.approved") },
      ],
    });
    const approvals = body.decisions.filter(({ event }) => event.type.endsWith(".approved"));
    expect(approvals.map(({ event }) => [event.actor.name, event.data.digest])).toEqual([
      ["reviewer@example.com", gate.digest],
      ["reviewer@example.com", patch.digest],
    ]);
    expect(text).toContain('"note":"Checked"');
    expect(text).not.toContain("test-secret-123");
  });
});
