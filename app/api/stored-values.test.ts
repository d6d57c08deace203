import { expect, test } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../test/support/api-kit";
import { describeOnDatabases } from "../../test/support/server";

describeOnDatabases("values come back as they went in", (getServer) => {
  test.each([
    ["a NUL character", "a\u0000b"],
    ["half an emoji", "\ud83d"],
    ["whole emoji where a preview is cut", "😀".repeat(3000)],
  ])("%s, wherever text can stand", async (_, text) => {
    const server = getServer();
    const run = await startRun(server, {
      goal: text,
      labels: { [text]: text },
      constraints: [text],
      steps: [
        { id: "a", title: text, tool: "look", args: { [text]: text } },
        { id: "b", tool: "look", args: { read: { $from: "a" } } },
      ],
    });
    await run.fail(await run.take(), { kind: "auth", message: text, code: text });
    const escalation = await run.escalation();
    expect(escalation.report.last_error).toBe(text);
    expect(escalation.report.blocking_issue.isWellFormed()).toBe(text.isWellFormed());
    expect((await run.resolve(escalation, "retry", { note: text })).escalation.resolution.note).toBe(text);
    const task = await run.take();
    expect(task.args).toEqual({ [text]: text });
    await run.succeed(task, text);
    expect((await run.take()).args).toEqual({ read: text });
    expect(await run.read()).toMatchObject({ goal: text, labels: { [text]: text }, steps: [{ output: text }, {}] });

    const q = encodeURIComponent(text.slice(0, 10).toWellFormed());
    for (const list of ["runs", "escalations", "audit"]) {
      expect((await ok(server.auditor.get(`/${list}?q=${q}`))).data.length > 0).toBe(text.isWellFormed());
    }
    expect(await ok(server.auditor.get(`/audit/verify?run_id=${run.id}`))).toMatchObject({ ok: true });
    await expectReplayToMatch(server, run.id);
  });

  test("a key named __proto__, and a step with that id", async () => {
    const server = getServer();
    const steps =
      '[{"id":"__proto__","tool":"t","args":{"__proto__":{"a":1}}},{"id":"b","tool":"t","args":{"x":{"$from":"__proto__","path":"/__proto__"}}}]';
    const run = await startRun(server, `{"goal":"g","steps":${steps}}`);
    const first = await server.agent.post(`${run.path}/next`);
    expect(first.text).toContain('"args":{"__proto__":{"a":1}}');
    await ok(
      server.agent.post(`/attempts/${first.body.tasks[0].attempt_id}/result`, '{"ok":true,"output":{"__proto__":[2]}}'),
    );
    expect((await run.take()).args).toEqual({ x: [2] });
  });

  test("a 64-bit integer: in the diff, the task and the export, after another field is edited", async () => {
    const server = getServer();
    const id = "3544790567247868102";
    const run = await startRun(
      server,
      `{"goal":"g","steps":[{"id":"a","tool":"t","args":{"id":${id},"n":1}},{"id":"b","tool":"t","args":{"x":{"$from":"a"}}}]}`,
    );
    const propose = (digits) =>
      server.operator.post(
        `${run.path}/overrides`,
        `{"type":"REDIRECTION","operations":[{"operation":"MODIFY","target_step_id":"a","new_step_definition":{"tool":"t","args":{"id":${digits},"n":2}}}]}`,
      );
    const other = await ok(propose("3544790567247868103"));
    await ok(server.operator.post(`/patches/${other.id}/reject`, { note: "One off" }));
    const patch = await propose(id);
    expect(patch.body.digest).not.toBe(other.digest);
    expect(patch.text).toContain(`"resolved_args":{"id":${id},"n":2}`);
    await run.approve(patch.body);

    const first = await server.agent.post(`${run.path}/next`);
    expect(first.text).toContain(`"args":{"id":${id},"n":2}`);
    const second = await server.agent.post(
      `/attempts/${first.body.tasks[0].attempt_id}/result`,
      '{"ok":true,"output":12345678901234567890,"next":{}}',
    );
    expect(second.text).toContain('"args":{"x":12345678901234567890}');
    expect((await server.auditor.get(`/audit/export?run_id=${run.id}`)).text).toContain(id);
  });
});
