// `npm start` and `npm run demo`.
import { buildAll } from "./lib/build.js";

// npm passes a signal only to its shell, and some shells then end without passing it on.
const shell = process.ppid;
setInterval(() => {
  if (process.ppid !== shell) process.kill(process.pid, "SIGTERM");
}, 250).unref();

await buildAll();
await import("../bin/signalbox.js");
