import { expect, test } from "vitest";
import { startRun } from "../../../test/support/api-kit";
import { describeOnDatabases } from "../../../test/support/server";

describeOnDatabases("the sweep for lapsed leases", (getServer) => {
  test("goes on past a run that cannot be read", async () => {
    const server = getServer();
    const plan = { steps: [{ id: "a", tool: "save", lease_s: 1 }] };
    const [damaged, sound] = [await startRun(server, plan), await startRun(server, plan)];
    await damaged.take();
    await server.services.database.query("UPDATE run SET tools = '{' WHERE id = $1", [damaged.id]);
    await sound.take();
    expect((await sound.escalation()).reason).toBe("OUTCOME_UNKNOWN");
  });
});
