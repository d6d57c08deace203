import { spawn } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "../lib/package-root";
import { watch } from "../test/support/cli";
import { createStore, hasPostgres, type DatabaseKind } from "../test/support/stores";
import { percentile, type Figure } from "./measure";

const ROUNDS = 3;
const TARGET_S: Record<DatabaseKind, number> = { postgres: 3, embedded: 6 };

/** From starting the built `signalbox serve` to its first 200 from `/health`. The first start also makes the store. */
export async function benchStart(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const kind of hasPostgres ? (["postgres", "embedded"] as const) : (["embedded"] as const)) {
    const [first, later]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const { env, remove } = await createStore(kind, { empty: true });
      try {
        first.push(await secondsToHealthy(env));
        later.push(await secondsToHealthy(env));
      } finally {
        await remove();
      }
    }
    const target = TARGET_S[kind];
    figures.push(
      { name: `Start to healthy, ${kind}, the first time`, value: percentile(first, 0.5), unit: "s", target },
      { name: `Start to healthy, ${kind}, again`, value: percentile(later, 0.5), unit: "s", target },
    );
  }
  return figures;
}

async function secondsToHealthy(env: { SIGNALBOX_DATA_DIR: string }): Promise<number> {
  const started = performance.now();
  const args = [join(packageRoot, "bin", "signalbox.js"), "serve", "--port", "0"];
  const server = watch(
    spawn(process.execPath, args, { cwd: env.SIGNALBOX_DATA_DIR, env: { ...env, NODE_ENV: "production" } }),
  );
  try {
    const { status } = await fetch(`${await server.printed(/http:\S+(?=\n)/)}/api/v1/health`);
    if (status !== 200) throw new Error(`/health answered ${status}`);
    return (performance.now() - started) / 1000;
  } finally {
    await server.stop();
  }
}
