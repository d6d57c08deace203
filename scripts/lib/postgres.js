import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

// Debian keeps the server's programs off the PATH.
const DEBIAN_VERSIONS = "/usr/lib/postgresql";
const SETTINGS = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "max_connections=300"];
// No test cuts the power.
const NOT_DURABLE = ["fsync=off", "full_page_writes=off", "wal_level=minimal", "max_wal_senders=0"];

/** The folder that holds `initdb`, if PostgreSQL's server is installed. */
export function findPostgres() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => b - a) : [];
  const folders = [...process.env.PATH.split(delimiter), ...versions.map((each) => join(DEBIAN_VERSIONS, each, "bin"))];
  return folders.find((folder) => ["initdb", "pg_ctl", "postgres"].every((name) => existsSync(join(folder, name))));
}

/** Starts a server on loopback that trusts every client. It ends with this process, and its data is deleted. */
export async function startPostgres(programs, { port, durable = false, settings = [] } = {}) {
  port ??= await freePort();
  const folder = mkdtempSync(join(tmpdir(), "signalbox-postgres-"));
  const owner = process.getuid?.() === 0 ? unprivilegedOwner() : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const run = (name, ...args) =>
    execFileSync(join(programs, name), ["-D", folder, ...args], {
      ...owner,
      cwd: folder,
      stdio: ["ignore", "ignore", "inherit"],
    });

  run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  const all = [`port=${port}`, ...SETTINGS, ...(durable ? [] : NOT_DURABLE), ...settings];
  run("pg_ctl", "start", "--wait", "--log=server.log", "-o", all.map((each) => `-c ${each}`).join(" "));
  process.on("exit", () => {
    run("pg_ctl", "stop", "--mode=immediate");
    rmSync(folder, { recursive: true });
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
  const restart = ["restart", "-D", folder, "--mode=immediate", "--wait", "--log=server.log"];
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    crashAndRestart: () => promisify(execFile)(join(programs, "pg_ctl"), restart, { ...owner, cwd: folder }),
  };
}

/** PostgreSQL refuses to run as root. */
function unprivilegedOwner() {
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** TEST_DATABASE_URL, or else a throwaway server that ends with this process. Undefined if neither can be had. */
export async function providePostgres(options) {
  if (process.env.TEST_DATABASE_URL) return process.env.TEST_DATABASE_URL;
  const programs = findPostgres();
  return programs && (await startPostgres(programs, options)).url;
}
