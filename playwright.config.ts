import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  // Each worker runs a server and a browser.
  workers: 2,
  forbidOnly: true,
  // All of them together would take CI past its 20 minutes on two cores.
  grepInvert: process.env.EVERY_TEST ? undefined : /@extra/,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    // A spinner keeps a core busy when there is no GPU to draw it.
    contextOptions: { reducedMotion: "reduce" },
    locale: "en-US",
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.SIGNALBOX_CHROMIUM || undefined },
  },
});
