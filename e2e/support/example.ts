import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { packageRoot } from "../../lib/package-root";

export type Example = ReturnType<typeof startExample>;

/** An example agent in a process of its own, with its files in the test's folder. */
export function startExample(name: string, url: string, key: string) {
  const folder = test.info().outputPath(name);
  const child = spawn(process.execPath, [join(packageRoot, "dist", "examples", `${name}.js`)], {
    env: { ...process.env, SIGNALBOX_URL: url, SIGNALBOX_KEY: key, SIGNALBOX_EXAMPLE_DIR: folder },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  return {
    read,
    exitCode: once(child, "exit").then(([code]) => code),
    stepsCalled: () =>
      read("calls.jsonl")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).step_id),
    stop: () => child.kill(),
  };
}
