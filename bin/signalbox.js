#!/usr/bin/env node
import { existsSync } from "node:fs";

const main = new URL("../dist/cli/main.js", import.meta.url);
if (!existsSync(main)) {
  console.error("Signalbox is not built. Run `npm run build` first.");
  process.exit(2);
}
await import(main.href);
