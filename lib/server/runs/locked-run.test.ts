import fc from "fast-check";
import { expect, test } from "vitest";
import { expectReplayToMatch, ok, startRun } from "../../../test/support/api-kit";
import { Dice, histories, randomCommand, randomPlan } from "../../../test/support/random-runs";
import { describeOnDatabases } from "../../../test/support/server";
import { Refusal } from "../../core/refusal";
import { evolve } from "../../core/run/evolve";
import { LockedRun } from "./locked-run";

describeOnDatabases(
  "a stored run",
  (getServer) => {
    test("equals the replay of its events, and holds no free text in them, whatever happened to it", async () => {
      const server = getServer();
      const { services } = server;
      const property = fc.asyncProperty(histories(40), async ({ plan, moves }) => {
        const { id, events } = await startRun(server, randomPlan(new Dice(plan)));
        let run = await expectReplayToMatch(server, id);
        for (const rolls of moves) {
          const { actor, ...order } = randomCommand(new Dice(rolls), run);
          const caller = { ...services, actor: actor.type === "agent" ? { ...actor, ...run.brief.agent } : actor };
          try {
            const emitted = await services.database.transaction(async (tx) => {
              const locked = await LockedRun.open(tx, caller, id, { ready: "max" in order ? order.max : 0 });
              return locked.execute(order);
            });
            run = evolve(run, emitted);
          } catch (error) {
            if (!(error instanceof Refusal)) throw error;
          }
        }
        await expectReplayToMatch(server, id);
        expect(JSON.stringify(await events())).not.toMatch(
          /A goal|A constraint|It broke|Change it|Which\?|A summary|"value"/,
        );
      });
      await fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
      expect(await ok(server.auditor.get("/audit/verify"))).toMatchObject({ ok: true });
    }, 180_000);

    test("does not change if its event cannot be written", async () => {
      const server = getServer();
      const { database } = server.services;
      const run = await startRun(server, { steps: [{ id: "a", tool: "save" }] });
      await database.query(`ALTER TABLE audit_event ADD CONSTRAINT full_disk CHECK (stream <> '${run.id}') NOT VALID`);
      const refused = await server.agent.post(`${run.path}/next`);
      await database.query("ALTER TABLE audit_event DROP CONSTRAINT full_disk");
      expect([refused.status, (await run.read()).steps[0].attempts]).toEqual([500, 0]);
    });

    test("hands each step to one of many agents that ask at once", async () => {
      const server = getServer();
      const run = await startRun(server, {
        steps: Array.from({ length: 10 }, (_, n) => ({ id: `s${n}`, tool: "save" })),
      });
      const directives = await Promise.all(Array.from({ length: 20 }, () => run.next()));
      const taken = directives.flatMap(({ tasks }) => tasks.map((task) => task.step_id));
      expect([taken.length, new Set(taken).size]).toEqual([10, 10]);
    });
  },
  { env: { SIGNALBOX_LOG_LEVEL: "silent" } },
);
