import { expect, test } from "vitest";
import { expectReplayToMatch, startRun } from "../../test/support/api-kit";
import { describeOnDatabases } from "../../test/support/server";

const cursorOf = (...keys) => Buffer.from(JSON.stringify(keys)).toString("base64url");

describeOnDatabases("odd requests", (getServer) => {
  test("an address that is too long is refused with a problem that names the limit", async () => {
    const { status, body } = await getServer().auditor.get(`/audit?q=${"x".repeat(17_000)}`);
    expect([status, body.detail]).toEqual([431, expect.stringContaining("16,384 bytes")]);
  });

  test("an id, a filter or a cursor that cannot be stored is the client's fault", async () => {
    const server = getServer();
    const run = await startRun(server, { steps: [{ id: "a", tool: "look" }] });
    const time = "2030-01-01T00:00:00.000Z";
    const paths = [
      "/runs/%00",
      "/runs/%ff",
      `${run.path}/steps/%00`,
      `${run.path}/suggestions?step_id=ghost`,
      "/runs?external_id=%00",
      `/runs?cursor=${cursorOf(time, "\u0000")}`,
      `/runs?cursor=${cursorOf("0000-01-01T00:00:00.000Z", "a")}`,
      `/patches?cursor=${cursorOf(time, "\ud83d")}`,
      `/escalations?cursor=${cursorOf(0, time, "\u0000")}`,
    ];
    const failures: string[] = [];
    for (const path of paths) if ((await server.operator.get(path)).status >= 500) failures.push(path);
    expect(failures).toEqual([]);
  });

  test.each([['{"isLosslessNumber":true,"value":"1"}'], ['{"__proto__":{"id":12345678901234567890},"toJSON":1}']])(
    "the output %s reaches the next step as it is",
    async (output) => {
      const server = getServer();
      const steps = [
        { id: "a", tool: "look" },
        { id: "b", tool: "look", args: { read: { $from: "a" } } },
      ];
      const run = await startRun(server, { steps });
      const { attempt_id } = await run.take();
      await server.agent.post(`/attempts/${attempt_id}/result`, `{"ok":true,"output":${output}}`);
      expect((await server.agent.post(`${run.path}/next`, {})).text).toContain(`{"read":${output}}`);
      await expectReplayToMatch(server, run.id);
    },
  );
});
