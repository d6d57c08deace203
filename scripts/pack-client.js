// `npm run pack:client -- [FOLDER]`: a tarball of the client alone, under the same name and import paths.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { buildDeclarations } from "./lib/build.js";
import { bundle } from "./lib/bundle.js";
import { must, npmSucceeds, readJson, root } from "./lib/run.js";
import { sdkEntries, sdkExports } from "./lib/sdk-entries.js";

const full = readJson(root, "package.json");
const destination = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? ".");
const stage = mkdtempSync(join(tmpdir(), "signalbox-client-"));
process.on("exit", () => rmSync(stage, { recursive: true }));

/** Copies the declarations that the entries reach, and returns what they import from outside. */
function copyDeclarations() {
  const files = new Set(Object.values(sdkExports).map(({ types }) => join(types)));
  const imported = [];
  for (const file of files) {
    cpSync(join(root, file), join(stage, file));
    const code = readFileSync(join(root, file), "utf8").replace(/^\s*\/\*\*.*?\*\//gms, "");
    for (const [, target] of code.matchAll(/(?:from |import\()"([^"]+)"/g)) {
      if (target.startsWith(".")) files.add(join(dirname(file), target.replace(/\.js$/, ".d.ts")));
      else imported.push(target);
    }
  }
  return imported;
}

function dependenciesFor(imported) {
  const names = imported.filter((path) => !isBuiltin(path)).map((path) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]);
  const required = [...new Set(names)].filter((name) => !full.peerDependencies?.[name]).sort();
  for (const name of required) must(full.dependencies[name], `Finding ${name} among the dependencies or the peers`);
  return Object.fromEntries(required.map((name) => [name, full.dependencies[name]]));
}

await buildDeclarations();
const entries = [...sdkEntries, "cli/client-main.ts"];
const imported = [...(await bundle(entries, join(stage, "dist", "sdk"), { splitting: true })), ...copyDeclarations()];
const { name, version, license, type, engines, peerDependencies, peerDependenciesMeta } = full;
const manifest = {
  name,
  version,
  description: "The client with which an agent talks to a Signalbox server",
  license,
  private: true,
  type,
  engines,
  bin: { signalbox: "dist/sdk/client-main.js" },
  exports: { ...sdkExports, "./package.json": "./package.json" },
  dependencies: dependenciesFor(imported),
  peerDependencies,
  peerDependenciesMeta,
};
writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
cpSync(join(root, "LICENSE"), join(stage, "LICENSE"));

must(npmSucceeds(["pack", "--loglevel=error"], { cwd: stage, stdout: "ignore" }), "Packing the client");
const tarball = join(destination, `${name}-client-${version}.tgz`);
cpSync(join(stage, `${name}-${version}.tgz`), tarball);
console.log(tarball);
