import { execFileSync } from "node:child_process";

function ps(column: string, pid: number): string {
  return execFileSync("ps", ["-o", `${column}=`, "-p", String(pid)], { encoding: "utf8" });
}

export function residentMb(pid: number): number {
  return Number(ps("rss", pid)) / 1024;
}

/** The processor time that a process has used, which `ps` may round to whole seconds. */
export function cpuSeconds(pid: number): number {
  return ps("time", pid)
    .split(":")
    .reduce((total, part) => total * 60 + Number(part), 0);
}
