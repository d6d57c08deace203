import { join } from "node:path";

// Next has no setting for this, but reads the variable after it loads this file.
process.env.NEXT_TELEMETRY_DISABLED = "1";

/** @type {import("next").NextConfig} */
const config = {
  // The console holds no server code, so it ships as files, and an installed Signalbox needs no Next or React.
  output: "export",
  distDir: "dist/console",
  agentRules: false,
  // `tsc` checks the whole project in one pass, apart from the build.
  typescript: { ignoreBuildErrors: true },
  // The server's half of the build only draws the pages once, and is not shipped.
  enablePrerenderSourceMaps: false,
  experimental: {
    serverMinification: false,
    turbopackSourceMaps: false,
    turbopackInputSourceMaps: false,
    // Most builds are the first in their folder.
    turbopackFileSystemCacheForBuild: false,
  },
  turbopack: {
    root: import.meta.dirname,
    rules: {
      "page.tsx": {
        condition: { path: /\[\w+\]/ },
        loaders: [join(import.meta.dirname, "scripts/lib/placeholder-params.cjs")],
      },
    },
  },
};

export default config;
