import { createRequire } from "node:module";
import { dirname } from "node:path";

/** The folder of package.json. A package can resolve its own name, from source and from a bundle alike. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve("signalbox/package.json"));
