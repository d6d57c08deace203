import { randomUUID } from "node:crypto";
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitForLock } from "fs-native-extensions";
import pg from "pg";
import { sha256 } from "../../lib/core/hash";
import { packageRoot } from "../../lib/package-root";

export type DatabaseKind = "embedded" | "postgres";

export interface TestStore {
  /** The settings that point Signalbox at this store. */
  env: { SIGNALBOX_DATA_DIR: string; DATABASE_URL: string };
  remove(): Promise<void>;
}

export const hasPostgres = Boolean(process.env.TEST_DATABASE_URL);

/** For a test that is not about the SQL. PostgreSQL costs a fraction of what the embedded database does. */
export const anyDatabase: DatabaseKind = hasPostgres ? "postgres" : "embedded";

/** An embedded store comes migrated, unless it is to be `empty`. */
export async function createStore(kind: DatabaseKind, { empty = false } = {}): Promise<TestStore> {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-test-"));
  const name = `signalbox_test_${randomUUID().replaceAll("-", "")}`;
  let databaseUrl = "";
  if (kind === "postgres") {
    await administer(`CREATE DATABASE ${name}`);
    databaseUrl = Object.assign(new URL(process.env.TEST_DATABASE_URL!), { pathname: name }).href;
  } else if (!empty) cpSync(join(await template(), "database"), join(folder, "database"), { recursive: true });
  return {
    env: { SIGNALBOX_DATA_DIR: folder, DATABASE_URL: databaseUrl },
    async remove() {
      rmSync(folder, { recursive: true, force: true });
      if (kind === "postgres") await administer(`DROP DATABASE ${name} WITH (FORCE)`);
    },
  };
}

async function administer(sql: string) {
  const client = new pg.Client(process.env.TEST_DATABASE_URL);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** Making an embedded store takes seconds, so one is kept for each state of what goes into it. */
async function template() {
  const migrations = join(packageRoot, "prisma", "migrations");
  const texts = [
    ...readdirSync(migrations).map((name) => join(migrations, name, "migration.sql")),
    ...["@electric-sql/pglite", "pg-boss"].map((name) => join(packageRoot, "node_modules", name, "package.json")),
  ].map((file) => readFileSync(file, "utf8"));
  const cache = join(packageRoot, "node_modules", ".cache");
  const folder = join(cache, `signalbox-store-${sha256(texts.join()).slice(0, 12)}`);
  if (existsSync(folder)) return folder;

  mkdirSync(cache, { recursive: true });
  const lock = openSync(`${folder}.lock`, "a+");
  try {
    await waitForLock(lock);
    if (!existsSync(folder)) await makeTemplate(folder);
  } finally {
    closeSync(lock);
  }
  return folder;
}

async function makeTemplate(folder: string) {
  // Loaded only here, since the browser tests have no other use for the server's code.
  const { closeServices, openServices } = await import("../../lib/server/services");
  const { readSettings } = await import("../../lib/server/settings");
  const draft = `${folder}-${randomUUID()}`;
  await closeServices(await openServices(readSettings({ SIGNALBOX_DATA_DIR: draft })));
  renameSync(draft, folder);
}
