// Prettier decides. oxfmt agrees with it on nearly every file, a hundred times faster, so it picks the files to look at.
import { spawnSync } from "node:child_process";
import { must, root, toolPath, toolSucceeds } from "./lib/run.js";

const args = [toolPath("oxfmt", "oxfmt"), "--config=.prettierrc.json", "--list-different"];
const { status, stdout } = spawnSync(process.execPath, args, {
  cwd: root,
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
});
const doubtful = stdout.split("\n").filter(Boolean);
must(
  status === 0 || (status === 1 && toolSucceeds("prettier", "prettier", ["--check", ...doubtful])),
  "Checking the formatting",
);
