import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { must, root } from "./run.js";

/**
 * Replaces the folder `outdir` with bundles of the project's own code, and returns what they import from outside.
 * With `splitting`, the entries share one copy of each module, so `instanceof` works across them.
 */
export async function bundle(entryPoints, outdir, { splitting }) {
  const { build } = await import("esbuild");
  const bundled = await build({
    absWorkingDir: root,
    entryPoints: entryPoints.map((entry) => `./${entry}`),
    outdir,
    entryNames: "[name]",
    bundle: true,
    splitting,
    packages: "external",
    external: ["signalbox/sdk", "signalbox/sdk/*"],
    platform: "node",
    format: "esm",
    target: "node20.19",
    metafile: true,
    write: false,
  }).catch(() => false);
  must(bundled, `Bundling ${entryPoints.join(", ")}`);
  // Only now, so that a failed build leaves the last good one.
  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir, { recursive: true });
  for (const { path, contents } of bundled.outputFiles) writeFileSync(path, contents);
  return Object.values(bundled.metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external }) => external)
    .map(({ path }) => path);
}
