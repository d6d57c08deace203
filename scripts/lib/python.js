import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { must, root, succeeds } from "./run.js";

const NAMES = ["python3", "python", "python3.13", "python3.12", "python3.11", "python3.10"];
const UV = "uv==0.13.15";

const requirements = join(root, "sdk", "python", "requirements-dev.txt");
const venv = join(root, "sdk", "python", ".venv");
const python = process.platform === "win32" ? join(venv, "Scripts", "python.exe") : join(venv, "bin", "python");
const stamp = join(venv, "installed.txt");

/** The path of a Python that has the client's pinned development packages. Null if there is no Python 3.10 or later. */
export async function providePython() {
  const pinned = readFileSync(requirements, "utf8");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === pinned && isRecent(python)) return python;
  const base = NAMES.find(isRecent);
  if (!base) return null;

  console.error("Installing the Python packages…");
  must(succeeds(base, ["-m", "venv", "--clear", "--without-pip", venv]), "Making a virtual environment");
  const installUv = ["install", "--quiet", "--disable-pip-version-check", UV];
  // Giving the environment a pip of its own takes seconds, so that comes second.
  must(
    succeeds(base, ["-m", "pip", "--python", python, ...installUv]) ||
      (succeeds(python, ["-m", "ensurepip"]) && succeeds(python, ["-m", "pip", ...installUv])),
    "Installing uv",
  );
  const install = ["pip", "install", "--quiet", "--no-deps", "--python", python, "--requirement", requirements];
  must(succeeds(python, ["-m", "uv", ...install]), "Installing the Python packages");
  writeFileSync(stamp, pinned);
  return python;
}

function isRecent(program) {
  return spawnSync(program, ["-c", "import sys; sys.exit(sys.version_info < (3, 10))"]).status === 0;
}
