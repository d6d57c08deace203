import { expect, test } from "vitest";
import { describeOnDatabases } from "../../../test/support/server";
import { missedChanges } from "./missed-changes";

const FOR_EVER = 600_000;

describeOnDatabases("changes", (getServer) => {
  test("a watch remembers one change between two waits, and hears only its own run", async () => {
    const { changes } = getServer().services;
    const watch = changes.watch("a");
    changes.announce("a");
    await watch.changed(FOR_EVER);

    let woken = false;
    const waiting = watch.changed(FOR_EVER).then(() => (woken = true));
    changes.announce("b");
    await changes.watch("c").changed(50);
    expect(woken).toBe(false);
    changes.announce("a");
    expect(await waiting).toBe(true);
    watch.close();
  });

  test("a change that nobody announced is found: a run's own, and the lifting of a stop", async () => {
    const { agent, operator, services } = getServer();
    const plan = { goal: "Wait", tools: [{ name: "t" }], steps: [{ id: "a", tool: "t" }] };
    const ids = [(await agent.post("/runs", plan)).body.id, (await agent.post("/runs", plan)).body.id];
    const missed = missedChanges(services.database.query);
    expect(await missed(ids)).toEqual(expect.arrayContaining(ids));
    expect(await missed(ids)).toEqual([]);

    await operator.post(`/runs/${ids[1]}/pause`, {});
    const stop = (await operator.post("/stops", { reason: "A drill" })).body;
    expect(await missed(ids)).toEqual([ids[1]]);
    await operator.post(`/stops/${stop.id}/lift`, {});
    expect(await missed(ids)).toEqual([null]);
  });

  test("a wait ends when its signal aborts, and at shutdown", async () => {
    const watch = getServer().services.changes.watch("a");
    await expect(watch.changed(FOR_EVER, AbortSignal.timeout(1))).resolves.toBe(false);
    const waiting = watch.changed(FOR_EVER);
    await getServer().restart();
    await expect(Promise.all([waiting, watch.changed(FOR_EVER)])).resolves.toHaveLength(2);
  });

  test("the event stream folds changes together, and ends at shutdown", async () => {
    const { url, operator, services } = getServer();
    const headers = { authorization: `Bearer ${operator.token}`, connection: "close" };
    const response = await fetch(`${url}/api/v1/events`, { headers });
    expect(response.headers.get("content-type")).toBe("text/event-stream");
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    const nextChange = async () => {
      let text = "";
      while (!text.endsWith("\n\n")) text += (await reader.read()).value;
      return JSON.parse(/^data: (.*)$/m.exec(text)![1]!);
    };

    expect(await nextChange()).toEqual({ run_ids: null });
    for (const runId of ["a", "b", "a"]) services.changes.announce(runId);
    expect(await nextChange()).toEqual({ run_ids: ["a", "b"] });
    for (let index = 0; index < 1000; index++) services.changes.announce(`run-${index}`);
    expect(await nextChange()).toEqual({ run_ids: null });
    await getServer().restart();
    expect((await reader.read()).done).toBe(true);
  });
});
