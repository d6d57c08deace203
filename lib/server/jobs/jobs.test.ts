import { expect, test, vi } from "vitest";
import { describeOnDatabases } from "../../../test/support/server";

const SLOWLY = { timeout: 30_000 };

describeOnDatabases(
  "jobs",
  (getServer) => {
    const send = (queue: string, id: string) => {
      const { database, jobs } = getServer().services;
      return database.transaction((tx) => jobs.send(tx, queue, { id }));
    };
    const work = (queue: string, concurrency: number, handler: (id: string) => unknown) =>
      getServer().services.jobs.work<{ id: string }>(
        queue,
        { concurrency },
        async ({ id }) => void (await handler(id)),
      );

    test("a job exists only if its transaction commits", async () => {
      const { database, jobs } = getServer().services;
      const done: string[] = [];
      await work("commit", 1, (id) => done.push(id));
      const rolledBack = database.transaction(async (tx) => {
        await jobs.send(tx, "commit", { id: "lost" });
        throw new Error("no");
      });
      await expect(rolledBack).rejects.toThrow("no");
      await send("commit", "kept");
      await vi.waitFor(() => expect(done).toEqual(["kept"]), SLOWLY);
    });

    test("a job for a queue that was never set up fails its transaction", async () => {
      await expect(send("nowhere", "a")).rejects.toThrow("nowhere");
    });

    test("a slow job holds one place, and the others go on within the concurrency", async () => {
      const done: string[] = [];
      let release = () => {};
      let running = 0;
      let most = 0;
      await work("slow", 2, async (id) => {
        most = Math.max(most, ++running);
        await new Promise<void>((resolve) => (id === "slow" ? (release = resolve) : setTimeout(resolve, 20)));
        running--;
        done.push(id);
      });
      for (const id of ["slow", "a", "b", "c"]) await send("slow", id);
      await vi.waitFor(() => expect(done).toEqual(["a", "b", "c"]), SLOWLY);
      release();
      expect(most).toBe(2);
    });

    test("a job that throws is run again", async () => {
      const handler = vi.fn().mockRejectedValueOnce(new Error("once"));
      await work("retry", 1, handler);
      await send("retry", "a");
      await vi.waitFor(() => expect(handler).toHaveBeenCalledTimes(2), SLOWLY);
    });

    test("a job whose process died is run again, and one that is still running is not", async () => {
      const { database } = getServer().services;
      const started: string[] = [];
      await work("orphan", 3, (id) => {
        started.push(id);
        return id === "alive" && new Promise(() => {});
      });
      await send("orphan", "alive");
      await vi.waitFor(() => expect(started).toEqual(["alive"]), SLOWLY);
      await database.transaction(async (tx) => {
        await getServer().services.jobs.send(tx, "orphan", { id: "dead" });
        await tx.query(
          "UPDATE pgboss.job SET state = 'active', started_on = now() - interval '1 hour' WHERE name = 'orphan'",
        );
      });
      await vi.waitFor(() => expect(started).toEqual(["alive", "dead"]), SLOWLY);
      expect(
        await database.query("SELECT state::text, retry_count FROM pgboss.job WHERE data->>'id' = 'alive'"),
      ).toEqual([{ state: "active", retry_count: 0 }]);
    });

    test("a job that a shutdown cut off is run after the restart", async () => {
      const hang = vi.fn(() => new Promise(() => {}));
      await work("restart", 1, hang);
      await send("restart", "a");
      await vi.waitFor(() => expect(hang).toHaveBeenCalled(), SLOWLY);
      await getServer().restart();
      const done: string[] = [];
      await work("restart", 1, (id) => done.push(id));
      await vi.waitFor(() => expect(done).toEqual(["a"]), SLOWLY);
    });
  },
  { env: { SIGNALBOX_LOG_LEVEL: "silent" } },
);
