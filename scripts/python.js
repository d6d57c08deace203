// Runs a module, such as ruff, on the Python client. With no arguments, it only installs what those need.
import { providePython } from "./lib/python.js";
import { pythonSucceeds } from "./lib/run.js";

const args = process.argv.slice(2);
const python = await providePython();
if (!python) console.error(`Skipped ${args[0] ?? "the Python client"}: there is no Python 3.10 or later.`);
else if (args.length > 0) process.exitCode = pythonSucceeds(python, args) ? 0 : 1;
