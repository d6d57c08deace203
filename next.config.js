// Next has no setting for this, but reads the variable after it loads this file.
process.env.NEXT_TELEMETRY_DISABLED = "1";

/** @type {import("next").NextConfig} */
const config = {
  agentRules: false,
  poweredByHeader: false,
  // `tsc` checks the whole project in one pass, apart from the build.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
  // No other site may frame an approval button.
  headers: async () => [{ source: "/:path*", headers: [{ key: "X-Frame-Options", value: "DENY" }] }],
};

export default config;
