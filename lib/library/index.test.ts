import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { beforeAll, expect, it } from "vitest";
import { packageRoot } from "../package-root";

let folder: string;
let imports: string[];

// A copy of the package with only the library built, at the place that package.json names.
beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "signalbox-library-"));
  copyFileSync(join(packageRoot, "package.json"), join(folder, "package.json"));
  symlinkSync(join(packageRoot, "node_modules"), join(folder, "node_modules"), "junction");
  const { metafile } = await build({
    entryPoints: [join(import.meta.dirname, "index.ts")],
    outdir: join(folder, "dist/lib/library"),
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    metafile: true,
  });
  imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map(({ path }) => path));
  return () => rmSync(folder, { recursive: true, force: true });
});

async function outputOf(source: string) {
  writeFileSync(join(folder, "program.js"), source);
  const env = { ...process.env, FORCE_COLOR: "0" };
  return (await promisify(execFile)(process.execPath, ["program.js"], { cwd: folder, env })).stdout.trim();
}

it("imports no server, database or web package once it is built", () => {
  const packages = new Set(imports.filter((path) => !path.startsWith("node:")).map((path) => path.split("/")[0]));
  const allowed = ["ajv", "fastest-levenshtein", "lossless-json", "openai", "quick-lru", "re2js", "undici", "zod"];
  expect(packages).toContain("zod");
  expect([...packages].filter((name) => !allowed.includes(name!))).toEqual([]);
});

it("exports the four procedures and their error, and nothing else", async () => {
  const names = await outputOf('console.log(Object.keys(await import("signalbox/procedures")).join(" "))');
  expect(names).toBe("InputError checkOutputs patchPlan recoverFromDeadEnd reportEscalation");
});

it("prints what the snippets in the docs say", async () => {
  const page = readFileSync(join(packageRoot, "docs/procedures-library.md"), "utf8");
  const source = [...page.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]).join("");
  const promised = [...source.matchAll(/^\/\/ (.*)$/gm)].map((match) => match[1]);
  expect(promised).toHaveLength(5);
  expect((await outputOf(source)).split("\n")).toEqual(promised);
});
