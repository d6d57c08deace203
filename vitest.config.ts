import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: [
      { find: "@", replacement: import.meta.dirname },
      { find: /^signalbox\/sdk(?=$|\/)/, replacement: `${import.meta.dirname}/sdk` },
    ],
  },
  test: {
    include: ["**/*.test.ts"],
    exclude: ["**/node_modules", "**/.venv", "dist", ".next", "e2e"],
    // Loading and warming up the server costs seconds, so a worker does it once for all of its files.
    isolate: false,
    setupFiles: ["test/support/between-files.ts"],
    // PGlite and Prisma run as WebAssembly. Optimising it takes seconds, which no test lasts long enough to win back.
    execArgv: ["--liftoff-only"],
    // One more than the cores, since many tests wait for a lease or a retry.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
