import { builtinModules } from "node:module";
import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "test/**", "e2e/**"];

/** Matches an import of one of the project's folders, by `@/` or by a relative path. */
const folders = (...names) => ({
  regex: `^(@/|(\\.\\.?/)+)(lib/)?(${names.join("|")})(/|$)`,
  message: "Imports point down: cli > app > components | lib/server > lib/procedures, lib/contract > lib/core.",
});
const packages = (message, ...names) => ({ regex: `^(${names.join("|")})(/|$)`, message });

const NODE = [`node:(?!crypto$).*`, ...builtinModules];
const WEB = ["next", "react", "react-dom"];
const DATABASE = ["@prisma", "pg", "pg-boss", "@electric-sql"];
const SERVER = [...DATABASE, "hono", "@hono", "better-auth", "pino"];
const ABOVE_LIB = ["cli", "app", "components", "sdk", "examples", "test"];

function layer(files, ...patterns) {
  return { files, ignores: TESTS, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  globalIgnores([
    ".next",
    ".signalbox",
    "dist",
    "lib/server/database/generated",
    "next-env.d.ts",
    "playwright-report",
    "sdk/python",
    "test-results",
  ]),
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  {
    files: ["**/*.js"],
    languageOptions: { globals: { console: false, process: false, setInterval: false, URL: false } },
  },
  { files: ["**/*.cjs"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    // Rules that need types cost as much as `tsc`, so they watch only where a lost promise can lose a write.
    files: ["lib/server/**/*.ts"],
    ignores: TESTS,
    languageOptions: { parserOptions: { project: "lib/server/tsconfig.lint.json" } },
    rules: {
      "@typescript-eslint/await-thenable": "error",
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  {
    files: TESTS,
    rules: { "@typescript-eslint/no-non-null-assertion": "off", "@typescript-eslint/no-explicit-any": "off" },
  },
  {
    files: ["app/**", "components/**"].map((folder) => `${folder}/*.{ts,tsx}`),
    ...reactHooks.configs.flat.recommended,
  },

  layer(["app/**/*.tsx"], folders("cli", "server"), packages("Pages use the public API.", ...SERVER)),
  layer(["app/api/**/*.ts"], folders("cli", "components"), packages("A route calls a use case.", ...DATABASE, ...WEB)),
  layer(
    ["components/**/*.{ts,tsx}"],
    folders("cli", "app", "server"),
    packages("Components run in the browser, and use the public API.", ...SERVER, "openai", "node:.*"),
  ),
  layer(["lib/server/**/*.ts"], folders(...ABOVE_LIB), packages("The server draws no pages.", ...WEB)),
  layer(
    ["lib/{procedures,contract}/**/*.ts"],
    folders(...ABOVE_LIB, "server"),
    packages("This layer works without a server or a database.", ...SERVER, ...WEB),
  ),
  layer(
    ["lib/library/**/*.ts"],
    folders("cli", "app", "components", "examples", "test", "server"),
    packages("The library works without a server or a database.", ...SERVER, ...WEB),
  ),
  layer(
    ["lib/core/**/*.ts"],
    folders(...ABOVE_LIB, "server", "procedures", "contract"),
    packages("The core does no I/O.", ...SERVER, ...WEB, ...NODE, "openai"),
  ),
  layer(
    ["sdk/**/*.ts"],
    folders("cli", "app", "components", "server"),
    packages("Agents install the SDK without these.", ...SERVER, ...WEB),
  ),
  {
    files: ["lib/core/**/*.ts"],
    ignores: TESTS,
    rules: {
      "no-restricted-globals": ["error", "console", "fetch", "performance", "process", "setInterval", "setTimeout"],
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "MemberExpression[object.name=Date][property.name=now], NewExpression[callee.name=Date][arguments.length=0]",
          message: "The core does not read the clock: take the time as an argument.",
        },
      ],
    },
  },
);
