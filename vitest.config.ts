import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { NODE_FLAGS } from "./test/support/node-flags";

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
    execArgv: NODE_FLAGS,
    // One more than the cores, since many tests wait for a lease or a retry.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
