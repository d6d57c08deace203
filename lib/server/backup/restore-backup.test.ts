import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import pino from "pino";
import { expect, onTestFinished, test } from "vitest";
import { anyDatabase, createStore } from "../../../test/support/stores";
import { knownMigrations, migrateIn } from "../database/migrate";
import { connectDriver } from "../database/open-driver";
import { readSettings } from "../settings";
import { readBackup } from "./read-backup";
import { restoreBackup } from "./restore-backup";
import { writeBackup } from "./write-backup";

async function emptyStore() {
  const store = await createStore(anyDatabase, { empty: true });
  const settings = readSettings(store.env);
  const driver = await connectDriver(settings, pino({ level: "silent" }));
  onTestFinished(() => driver.close().then(store.remove));
  return {
    driver,
    restore: async (file: Buffer) => restoreBackup(driver, await readBackup(Readable.from([file]))),
    async backUp() {
      const output = new PassThrough();
      const written = driver.transaction(({ execute }) => writeBackup((sql) => execute(sql), settings, output));
      return (await Promise.all([buffer(output), written]))[0];
    },
  };
}

test("a backup that is not whole or is too new changes nothing, and an older one is migrated", async () => {
  const [old, target] = [await emptyStore(), await emptyStore()];
  await expect(old.backUp()).rejects.toThrow("holds no Signalbox store");
  await old.driver.transaction(({ execute }) => migrateIn(execute, knownMigrations().sort().slice(0, 3)));
  await old.driver.execute(`
    CREATE TABLE stranger (id integer);
    INSERT INTO audit_event (stream, seq, at, actor_type, actor_id, actor_name, actor_role, type, data, hash)
    SELECT 's', seq, now(), '', '', repeat('n', 2000), '', '', '{}', '' FROM generate_series(1, 1000) AS seq`);
  const file = await old.backUp();
  const text = gunzipSync(file).toString();

  for (const [bad, message] of [
    [Buffer.from("Plain text"), "cannot be read: incorrect header check"],
    [gzipSync("{}\n"), "not a backup"],
    [file.subarray(0, -20), "cannot be read: unexpected end of file"],
    [Buffer.concat([file.subarray(0, -8), Buffer.alloc(4), file.subarray(-4)]), "incorrect data check"],
    [gzipSync(text.slice(0, -3)), "ends too early"],
    [gzipSync(text.replace('"migrations":[', '$&"9999_future",')), /newer release .*9999_future/],
  ] as const) {
    await expect(target.restore(bad)).rejects.toThrow(message);
  }

  expect(await target.restore(file)).toEqual({ rows: expect.any(Number), skipped: ["stranger"] });
  const counts = await target.driver.execute(
    `SELECT (SELECT count(*)::int FROM migration) AS migrations, (SELECT count(*)::int FROM unsealed_event) AS unsealed,
            nextval('audit_event_position_seq')::int AS next`,
  );
  expect(counts).toEqual([{ migrations: knownMigrations().length, unsealed: 1000, next: 1001 }]);
  await expect(target.restore(file)).rejects.toThrow("There is a Signalbox store here already");
});
