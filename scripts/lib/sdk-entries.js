import { basename } from "node:path";
import { readJson, root } from "./run.js";

/** The client's part of `exports`. */
export const sdkExports = Object.fromEntries(
  Object.entries(readJson(root, "package.json").exports).filter(([path]) => path.startsWith("./sdk")),
);

export const sdkEntries = Object.values(sdkExports).map((target) => `sdk/${basename(target.default, ".js")}.ts`);
