import { existsSync } from "node:fs";
import { join } from "node:path";
import { must, npmSucceeds, readJson, root } from "./run.js";

/** Installs the dependencies, unless they are there as the lockfile has them. */
export function install() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  must(
    major > 20 || (major === 20 && minor >= 19),
    `Signalbox needs Node 20.19 or later, so running it on ${process.version}`,
  );

  const { "": own, ...packages } = readJson(root, "package-lock.json").packages;
  // A tool that is also some package's optional peer, as Next is, counts as optional in the lockfile.
  const tools = Object.keys(own.devDependencies).map((name) => `node_modules/${name}`);
  const required = Object.entries(packages).filter(
    ([path, { optional, devOptional, peer }]) => tools.includes(path) || !(optional || devOptional || peer),
  );
  const isInstalled = ([path, { version }]) =>
    existsSync(join(root, path, "package.json")) && readJson(root, path, "package.json").version === version;
  if (required.every(isInstalled)) return;

  console.error("Installing the dependencies…");
  const command = existsSync(join(root, "node_modules")) ? ["install", "--no-save"] : ["ci"];
  // No dependency needs its install script, and Prisma's would try to download an engine.
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  // `npm install -g` and `npm pack --dry-run` hand their flag down to this.
  must(npmSucceeds([...command, ...flags, "--global=false", "--dry-run=false"]), "Installing");
}
