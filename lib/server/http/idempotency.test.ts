import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { z } from "zod";
import { describeOnDatabases } from "../../../test/support/server";
import { Refusal } from "../../core/refusal";
import type { Tx } from "../database/database";
import { forgetOldAnswers } from "./idempotency";
import { AGENTS, answer, route } from "./route";

async function write(tx: Tx, mark: string) {
  const id = randomUUID();
  await tx.prisma.tally.create({ data: { runId: mark, id, state: "" } });
  return { id };
}

const common = {
  method: "POST" as const,
  summary: "",
  roles: AGENTS,
  body: z.looseObject({ mark: z.string() }),
  response: z.object({ id: z.string() }),
};
const routes = [
  route({
    ...common,
    path: "/runs/{id}/write",
    status: [200, 201],
    handle: ({ body, context }) => context.commit(async (tx) => answer(201, await write(tx, body.mark))),
  }),
  route({
    ...common,
    path: "/write-once",
    handle: ({ body, context }) =>
      context.commit(async (tx) => {
        await tx.query("SELECT seq FROM system_head FOR UPDATE");
        if (await tx.prisma.tally.count({ where: { runId: body.mark } })) throw new Refusal("conflict", "done", "Done");
        return write(tx, body.mark);
      }),
  }),
  route({
    ...common,
    path: "/poll",
    async handle({ body, context }) {
      await context.commit(async () => ({ id: "not yet" }), { final: () => false });
      return context.commit((tx) => write(tx, body.mark), { final: () => body.final === true });
    },
  }),
  route({
    ...common,
    path: "/atomic",
    atomic: true,
    handle: ({ body, context }) =>
      context.commitDirect(
        async (tx) => {
          const id = randomUUID();
          await tx.defer("INSERT INTO tally (run_id, id, state) VALUES ($1, $2, '')", [body.mark, id]);
          return { id };
        },
        { final: () => body.final === true },
      ),
  }),
  route({
    ...common,
    path: "/fail-after-commit",
    async handle({ body, context }) {
      await context.commit((tx) => write(tx, body.mark));
      throw new Error("The answer is lost");
    },
    replay: (stored) => ({ id: `again ${stored.id}` }),
  }),
];

describeOnDatabases(
  "an Idempotency-Key",
  (getServer) => {
    const keyed = (key: string) => ({ "idempotency-key": key });
    const post = (path: string, mark: string, more = {}) =>
      getServer().agent.post(path, { mark, ...more }, keyed(mark));
    const written = (mark: string) => getServer().services.database.prisma.tally.findMany({ where: { runId: mark } });
    const stored = (key: string) => getServer().services.database.prisma.storedAnswer.findMany({ where: { key } });

    test("undoes the repeat of an atomic request, and is not spent on an answer that is not final", async () => {
      await post("/atomic", "waited");
      expect(await stored("waited")).toEqual([]);

      const first = await post("/atomic", "atomic", { final: true });
      expect(await post("/atomic", "atomic", { final: true })).toMatchObject({ status: 200, text: first.text });
      expect((await post("/atomic", "atomic", { final: false })).body.code).toBe("idempotency_key_reused");
      expect(await written("atomic")).toMatchObject([{ id: first.body.id }]);
    });

    test("gives the first answer and status again, whatever the key order, also after a restart", async () => {
      const first = await post("/runs/r1/write", "again", { a: 1, b: 2 });
      await getServer().restart();
      expect(await post("/runs/r1/write", "again", { b: 2, a: 1 })).toMatchObject({ status: 201, text: first.text });
      expect(await written("again")).toHaveLength(1);
      expect(await stored("again")).toMatchObject([{ runId: "r1" }]);
    });

    test("is refused with another body or another path", async () => {
      await post("/runs/r1/write", "other");
      for (const reply of [await post("/runs/r1/write", "other", { a: 1 }), await post("/runs/r2/write", "other")]) {
        expect(reply.body).toMatchObject({ status: 422, code: "idempotency_key_reused" });
      }
    });

    test("belongs to one actor", async () => {
      const first = await post("/runs/r1/write", "mine");
      const second = await getServer().otherAgent.post("/runs/r1/write", { mark: "mine" }, keyed("mine"));
      expect((await written("mine")).map(({ id }) => id).sort()).toEqual([first.body.id, second.body.id].sort());
    });

    test.each(["/runs/r1/write", "/write-once"])(
      "gives racing requests to %s one change and one answer",
      async (path) => {
        const replies = await Promise.all(Array.from({ length: 12 }, () => post(path, path)));
        const rows = await written(path);
        expect(rows).toHaveLength(1);
        expect(replies.map(({ body }) => body)).toEqual(Array(12).fill({ id: rows[0]!.id }));
      },
    );

    test.each([true, false])("keeps the answer of a handler that commits twice (last is final: %s)", async (final) => {
      const mark = `poll-${final}`;
      const replies = [await post("/poll", mark, { final }), await post("/poll", mark, { final })];
      const [row] = await written(mark);
      expect(replies.map(({ body }) => body.id)).toEqual([row!.id, row!.id]);
    });

    test("stores the answer with the change, and lets the route adjust it", async () => {
      expect((await post("/fail-after-commit", "lost")).status).toBe(500);
      const again = await post("/fail-after-commit", "lost");
      expect((await written("lost")).map(({ id }) => `again ${id}`)).toEqual([again.body.id]);
    });

    test("keeps a secret answer encrypted", async () => {
      const add = () => getServer().admin.post("/agents", { name: "keyed" }, keyed("secret"));
      const { key } = (await add()).body;
      expect((await add()).body.key).toBe(key);
      expect((await stored("secret"))[0]!.body).not.toMatch(/sbk_|keyed/);
    });

    test("is forgotten after seven days", async () => {
      const { database } = getServer().services;
      for (const days of [6, 8]) {
        await post("/runs/r1/write", `${days} days`);
        await database.query("UPDATE stored_answer SET created_at = now() - key::interval WHERE key = $1", [
          `${days} days`,
        ]);
      }
      await forgetOldAnswers(database);
      expect([(await stored("6 days")).length, (await stored("8 days")).length]).toEqual([1, 0]);
    });

    test("is refused when it is too long", async () => {
      expect((await post("/runs/r1/write", "k".repeat(501))).body.code).toBe("invalid_idempotency_key");
    });
  },
  { routes, env: { SIGNALBOX_LOG_LEVEL: "silent" } },
);
