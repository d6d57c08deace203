// `npm run postgres -- [PORT]`: a throwaway PostgreSQL, which lasts until Ctrl-C.
import { findPostgres, startPostgres } from "./lib/postgres.js";

const programs = findPostgres();
if (!programs) {
  console.error("PostgreSQL's server is not installed: there is no initdb on the PATH.");
  process.exit(2);
}

const postgres = await startPostgres(programs, process.argv[2]);
console.log(`TEST_DATABASE_URL=${postgres.url}`);
console.error(`PostgreSQL runs as process ${postgres.pid}. Ctrl-C stops it and deletes its data.`);

const keepAlive = setInterval(() => {}, 60_000);
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => clearInterval(keepAlive));
process.on("exit", postgres.stop);
