import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { succeeds, toolSucceeds } from "./run.js";

// The headless shell comes first: it draws no browser around each page, and so costs much less.
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** The path of a Chromium, which is installed if there is none. Undefined if that fails. */
export async function provideChromium() {
  if (process.env.SIGNALBOX_CHROMIUM) return process.env.SIGNALBOX_CHROMIUM;
  const { chromium } = await import("@playwright/test");
  const onPath = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const find = () => [...onPath, chromium.executablePath()].find((path) => existsSync(path));
  if (find()) return find();

  console.error("Installing Chromium…");
  const isRoot = process.getuid?.() === 0;
  const flags = isRoot ? ["--no-shell", "--with-deps"] : ["--no-shell"];
  if (!toolSucceeds("@playwright/test", "playwright", ["install", ...flags, "chromium"]) && isRoot) {
    succeeds("apt-get", ["update"]);
    succeeds("apt-get", ["install", "-y", "chromium"], { env: { DEBIAN_FRONTEND: "noninteractive" } });
  }
  return find();
}
