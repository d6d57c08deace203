// `npm start` and `npm run demo`. The command runs in this process, so that signals reach it.
import { buildAll } from "./lib/build.js";

await buildAll();
await import("../bin/signalbox.js");
