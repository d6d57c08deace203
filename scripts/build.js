// `npm run build`. With --server, all but the console.
import { buildAll, buildServer } from "./lib/build.js";

await (process.argv.includes("--server") ? buildServer() : buildAll());
