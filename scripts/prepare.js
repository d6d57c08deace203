// What `npm run lint` and `npm run typecheck` need first.
import { prepare } from "./lib/build.js";

await prepare();
