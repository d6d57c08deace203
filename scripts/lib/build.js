import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { install } from "./install.js";
import { must, root, toolSucceeds } from "./run.js";

const ALWAYS = ["package-lock.json", "scripts/lib/build.js"];
const NOT_BUILT = /\.test\.tsx?$|^sdk\/(python|testing)$/;
const CONSOLE = [
  "app",
  "components",
  "public",
  "lib/core",
  "lib/contract",
  "next.config.js",
  "postcss.config.js",
  "scripts/lib/placeholder-params.cjs",
];
const LIBRARY = ["lib/library", "lib/procedures", "lib/contract", "lib/core", "lib/package-root.ts", "sdk"];

/** Installs, and generates the Prisma client: what the source needs in order to be checked or run. */
export async function prepare() {
  install();
  await ifChanged("lib/server/database/generated", ["prisma/schema.prisma"], () => {
    // Generating needs no schema engine, but Prisma downloads one unless it is pointed at some program.
    const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };
    must(toolSucceeds("prisma", "prisma", ["generate", "--no-hints"], { env }), "Generating the Prisma client");
  });
}

export async function buildAll() {
  await buildServer();
  await ifChanged("dist/console", CONSOLE, () => {
    console.error("Building the console…");
    const env = { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" };
    must(toolSucceeds("next", "next", ["build"], { env }), "Building the console");
  });
}

/** All but the console: the command line with the server in it, the SDK, the library and the examples. */
export async function buildServer() {
  await prepare();
  const examples = readdirSync(join(root, "examples")).filter((name) => /(?<!\.test)\.ts$/.test(name));
  await bundle("cli", ["main.ts"], ["cli", "app/api", "lib", "package.json"]);
  await bundle("sdk", ["index.ts"], ["sdk"]);
  await bundle("lib/library", ["index.ts"], LIBRARY);
  await bundle("examples", examples, ["examples"]);
  await ifChanged("dist/types", [...LIBRARY, "tsconfig.sdk.json"], () => {
    must(toolSucceeds("typescript", "tsc", ["-p", "tsconfig.sdk.json"]), "Writing the declarations");
    filesOf("dist/types").forEach(completeImports);
  });
}

/** Under `moduleResolution: nodenext`, a type that is imported with no file extension silently becomes `any`. */
function completeImports(file) {
  const path = join(root, file);
  const complete = (whole, start, target) => {
    const ending = ["", "/index"].find((tail) => existsSync(join(dirname(path), `${target}${tail}.d.ts`)));
    return ending === undefined ? whole : `${start}"${target}${ending}.js"`;
  };
  writeFileSync(path, readFileSync(path, "utf8").replace(/(from |import\()"(\.[^"]*)"/g, complete));
}

async function bundle(folder, entries, sources) {
  await ifChanged(`dist/${folder}`, sources, async () => {
    const { build } = await import("esbuild");
    const bundled = await build({
      absWorkingDir: root,
      entryPoints: entries.map((entry) => `./${folder}/${entry}`),
      outdir: `dist/${folder}`,
      bundle: true,
      // Only for the lazy imports of the command line: each example stays one file.
      splitting: folder === "cli",
      packages: "external",
      external: ["signalbox/sdk"],
      platform: "node",
      format: "esm",
      target: "node20.19",
      write: false,
    }).catch(() => false);
    must(bundled, `Bundling ${folder}`);
    // Only now, so that a failed build leaves the last good one.
    rmSync(join(root, "dist", folder), { recursive: true, force: true });
    mkdirSync(join(root, "dist", folder), { recursive: true });
    for (const { path, contents } of bundled.outputFiles) writeFileSync(path, contents);
  });
}

/** Runs `make` unless `output` holds the stamp of these very sources. */
async function ifChanged(output, sources, make) {
  const hash = createHash("sha256");
  for (const file of [...ALWAYS, ...sources].flatMap(filesOf)) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const stamp = join(root, output, ".sources");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}

function filesOf(source) {
  if (statSync(join(root, source)).isFile()) return [source];
  return readdirSync(join(root, source))
    .sort()
    .map((name) => `${source}/${name}`)
    .filter((path) => !NOT_BUILT.test(path))
    .flatMap(filesOf);
}
