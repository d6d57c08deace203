import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: {
    alias: { "@": import.meta.dirname, "signalbox/sdk": `${import.meta.dirname}/sdk/index.ts` },
  },
  test: {
    include: ["**/*.test.ts"],
    exclude: ["node_modules", "dist", ".next", "e2e"],
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
