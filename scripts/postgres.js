// `npm run postgres -- [PORT]`: a throwaway PostgreSQL, which lasts until Ctrl-C.
import { findPostgres, startPostgres } from "./lib/postgres.js";

const programs = findPostgres();
if (!programs) {
  console.error("PostgreSQL's server is not installed: there is no initdb on the PATH.");
  process.exit(2);
}

console.log(`TEST_DATABASE_URL=${(await startPostgres(programs, { port: process.argv[2] })).url}`);
console.error("Ctrl-C stops PostgreSQL and deletes its data.");
setInterval(() => {}, 60_000);
