import { expect, onTestFinished, test, vi } from "vitest";
import { ok, startRun } from "../../../test/support/api-kit";
import { describeOnAnyDatabase } from "../../../test/support/server";
import { SYSTEM } from "../../core/actor";
import { readCheckpoint, readPublicKeys } from "../../core/audit/checkpoint";
import { verifyExport } from "../../core/audit/verify-export";
import { appendEvents } from "../audit/append-events";
import { closeServices, openServices } from "../services";
import { seal } from "./seal";
import { storedCheckpoint } from "./stored-tree";

const event = { at: "2030-01-01T00:00:00Z", actor: SYSTEM, type: "t", data: {} };

describeOnAnyDatabase("sealing", (getServer, kind) => {
  const text = async (path: string) => (await getServer().auditor.get(`/audit/${path}`)).text;
  const lines = async (query = "") => (await text(`export?${query}`)).split("\n");
  const append = (stream: string, count: number, { database } = getServer().services) =>
    database.transaction((tx) => appendEvents(tx, stream, null, Array(count).fill(event)));
  const expectAllSealed = async () =>
    expect(await ok(getServer().auditor.get("/audit/verify"))).toMatchObject({ ok: true, unsealed: 0 });

  test("happens by itself", async () => {
    const run = await startRun(getServer(), { open: true });
    const verify = () => ok(getServer().auditor.get(`/audit/verify?run_id=${run.id}`));
    await vi.waitUntil(async () => (await verify()).unsealed === 0, { timeout: 30_000, interval: 200 });
    expect(await verify()).toMatchObject({ ok: true, events: 1 });
  });

  test("one run's export is linked to an earlier checkpoint, and proves each of its events", async () => {
    await append("before", 37);
    const held = [readCheckpoint(await text("checkpoint"))];
    const keys = readPublicKeys(await text("key"));
    await append("mine", 70);
    const unissued = [await seal(getServer().services)];
    await append("after", 3);
    const mine = await lines("run_id=mine");
    const faultOf = async (file, trust) => (await verifyExport(file, { partial: true, ...trust })).first_fault?.message;

    expect(await verifyExport(mine, { held, keys, partial: true })).toMatchObject({
      ok: true,
      events: 70,
      unsealed: 0,
      warnings: [],
    });
    expect(await verifyExport(mine, { held, partial: true })).toMatchObject({ ok: true, unsealed: 70 });
    expect(await faultOf(mine, { held, partial: false })).toContain("use --partial");
    expect(await faultOf(mine, { held: unissued })).toContain(`since=${unissued[0]!.size}`);
    expect(await faultOf(await lines(`run_id=mine&since=${unissued[0]!.size}`), { held: unissued })).toBeUndefined();
    expect(
      await faultOf(
        mine.map((line) => line.replace(/"index":(\d+)/, '"index":0')),
        {},
      ),
    ).toContain("not the one that was sealed");
    expect(
      await faultOf(
        mine
          .with(0, mine[0]!.replace(/"checkpoint":".*"/, '"checkpoint":null'))
          .filter((line) => !line.includes('"path"')),
        { keys },
      ),
    ).toContain("no checkpoint");
  });

  test("a whole export that lost a run does not verify, although its chains and counts do", async () => {
    await append("dropped", 2);
    const file = (await lines()).filter((line) => !line.includes('"stream":"dropped"'));
    const forged = file.map((line) =>
      line.replace(/^(\{"kind":"end","events":)(\d+)/, (_, start, count) => start + (count - 2)),
    );
    expect((await verifyExport(forged, { partial: false })).first_fault?.message).toMatch(
      /covers \d+ events, but only/,
    );
  });

  test("an export is on the record, in itself", async () => {
    const events = (await lines("content=false"))
      .filter((line) => line.includes('"seq"'))
      .map((line) => JSON.parse(line));
    expect(events.at(-1)).toMatchObject({
      type: "audit.exported",
      actor: { role: "auditor" },
      data: { content: false },
    });
  });

  test.skipIf(kind === "embedded")("does not miss an event whose transaction commits late", async () => {
    const { services } = getServer();
    await services.database.transaction(async (tx) => {
      await appendEvents(tx, "slow", null, [event]);
      await append("quick", 1);
      await seal(services);
    });
    await seal(services);
    await expectAllSealed();
    const order = await services.database.query("SELECT stream FROM log_leaf ORDER BY index DESC LIMIT 2");
    expect(order).toEqual([{ stream: "slow" }, { stream: "quick" }]);
  });

  test.skipIf(kind === "embedded")("replicas that seal at once sign one history", async () => {
    const { services } = getServer();
    const replica = await openServices({ ...services.settings });
    onTestFinished(() => closeServices(replica));
    const held = await Promise.all(
      Array.from({ length: 24 }, async (_, index) => {
        const each = index % 2 ? replica : services;
        await append(`replica-${index}`, 5, each);
        return seal(each);
      }),
    );
    const keys = readPublicKeys(await text("key"));
    expect(await verifyExport(await lines(), { held, keys, partial: false })).toMatchObject({ ok: true, unsealed: 0 });
  });

  test("a new key carries the same log on, on the record, and old checkpoints keep their worth", async () => {
    const { services } = getServer();
    const [held, old] = [[readCheckpoint(await text("checkpoint"))], await text("key")];
    services.settings.signingSeed = Buffer.alloc(32, 1);
    const fresh = await text("key");
    const file = await lines();
    const verdicts = [old + fresh, old, fresh].map((keys) =>
      verifyExport(file, { held, keys: readPublicKeys(keys), partial: false }),
    );
    expect((await Promise.all(verdicts)).map(({ ok }) => ok)).toEqual([true, false, false]);
    expect((await ok(getServer().auditor.get("/audit?type=log.key_changed"))).data).toMatchObject([
      { data: { key: fresh.trim() } },
    ]);
    expect((await storedCheckpoint(services.database))!.origin).toBe(held[0]!.origin);
  });
});
