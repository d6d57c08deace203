import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bundle } from "./bundle.js";
import { install } from "./install.js";
import { must, root, toolSucceeds } from "./run.js";
import { sdkEntries } from "./sdk-entries.js";

const ALWAYS = ["package-lock.json", "scripts/lib/build.js", "scripts/lib/bundle.js"];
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

/** What the source needs in order to be checked or run: its packages, the Prisma client and an empty database. */
export async function prepare() {
  install();
  await ifChanged("lib/server/database/generated", ["prisma/schema.prisma"], () => {
    // Generating needs no schema engine, but Prisma downloads one unless it is pointed at some program.
    const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };
    must(toolSucceeds("prisma", "prisma", ["generate", "--no-hints"], { env }), "Generating the Prisma client");
  });
  await ifChanged("dist/embedded", [], writeEmptyDatabase);
}

/** Unpacking one takes a quarter of the time that `initdb` needs in WebAssembly. */
async function writeEmptyDatabase() {
  const { PGlite } = await import("@electric-sql/pglite");
  const database = await PGlite.create();
  const archive = await database.dumpDataDir("gzip");
  await database.close();
  mkdirSync(join(root, "dist", "embedded"), { recursive: true });
  writeFileSync(join(root, "dist", "embedded", "empty.tar.gz"), Buffer.from(await archive.arrayBuffer()));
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
  // The command line is split for its lazy imports. Each example stays one file.
  await bundleInto("cli", ["cli/main.ts"], ["cli", "app/api", "lib", "sdk"], { splitting: true });
  await bundleInto("sdk", sdkEntries, ["sdk", "lib/core"], { splitting: true });
  await bundleInto("lib/library", ["lib/library/index.ts"], LIBRARY, { splitting: false });
  await bundleInto(
    "examples",
    examples.map((name) => `examples/${name}`),
    ["examples"],
    { splitting: false },
  );
  await buildDeclarations();
}

export async function buildDeclarations() {
  install();
  await ifChanged("dist/types", [...LIBRARY, "tsconfig.sdk.json"], () => {
    rmSync(join(root, "dist", "types"), { recursive: true, force: true });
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

function bundleInto(folder, entries, sources, options) {
  const output = `dist/${folder}`;
  return ifChanged(output, [...sources, "package.json"], () => bundle(entries, join(root, output), options));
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
