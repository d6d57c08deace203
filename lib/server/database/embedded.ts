import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PGlite, type Transaction } from "@electric-sql/pglite";
import { tryLock } from "fs-native-extensions";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { packageRoot } from "../../package-root";
import type { Driver, Execute } from "./driver";
import { StoreInUse } from "./store-in-use";

/** The build writes it. */
const EMPTY_DATABASE = join(packageRoot, "dist", "embedded", "empty.tar.gz");

export async function openEmbedded(dataDir: string): Promise<Driver> {
  const lock = lockFolder(dataDir);
  const pglite = await openStore(join(dataDir, "database")).catch((error: unknown) => {
    closeSync(lock);
    throw error;
  });
  const transaction: Driver["transaction"] = (work) =>
    pglite.transaction((tx) => work({ execute: executeOn(tx), prepared: executeOn(tx), defer: executeOn(tx) }));
  return {
    adapter: new PrismaPGlite(pglite),
    // A script that fails after its own BEGIN must be rolled back before anyone else gets the one connection.
    execute: (sql, params) => (params ? executeOn(pglite)(sql, params) : transaction(({ execute }) => execute(sql))),
    prepared: executeOn(pglite),
    transaction,
    listen: async (channel, onMessage) => void (await pglite.listen(channel, onMessage)),
    async close() {
      // This queues behind transactions that are under way, which closing would cut off.
      await pglite.query("SELECT 1");
      await pglite.close();
      closeSync(lock);
    },
  };
}

/** A second opener would corrupt the store. The system frees this lock when its process ends, however it ends. */
function lockFolder(dataDir: string): number {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = openSync(join(dataDir, "lock"), "a+", 0o600);
  if (tryLock(lock)) return lock;
  closeSync(lock);
  throw new StoreInUse(dataDir);
}

async function openStore(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await createStore(folder);
  const pglite = await PGlite.create(folder);
  // Prisma writes and reads times with no offset.
  await pglite.exec("SET TIME ZONE 'UTC'");
  return pglite;
}

/** Made under another name, so that a first start that is interrupted leaves no half-made store. */
async function createStore(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  const loadDataDir = new Blob([readFileSync(EMPTY_DATABASE)], { type: "application/gzip" });
  await (await PGlite.create(draft, { loadDataDir })).close();
  renameSync(draft, folder);
}

function executeOn(client: PGlite | Transaction): Execute {
  return async <Row>(sql: string, params?: unknown[]) => {
    const results = params ? [await client.query(sql, params)] : await client.exec(sql);
    return results.flatMap((result) => result.rows as Row[]);
  };
}
