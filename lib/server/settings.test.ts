import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageRoot } from "../package-root";
import { readSettings } from "./settings";

test("with nothing set, or only empty variables, there is no model and the limits are the documented ones", () => {
  const { port, databaseUrl, model, limits, agentSilentAfterS } = readSettings({ OPENAI_API_KEY: "", PORT: "" });
  expect({ port, databaseUrl, model, limits, agentSilentAfterS }).toEqual({
    port: 3000,
    databaseUrl: null,
    model: null,
    limits: {
      bodyBytes: 8_388_608,
      importBytes: 256 * 1024 * 1024,
      steps: 10_000,
      nesting: 100,
      instructionLength: 10_000,
    },
    agentSilentAfterS: 3600,
  });
});

test("an OpenAI key is enough for a model, and another endpoint needs a model's name", () => {
  expect(readSettings({ OPENAI_API_KEY: "k" }).model).toEqual({ name: "gpt-4.1-mini", apiKey: "k", timeoutMs: 60_000 });
  const OPENAI_BASE_URL = "http://models.example/v1";
  expect(() => readSettings({ OPENAI_BASE_URL })).toThrow(/^SIGNALBOX_MODEL: OPENAI_BASE_URL is set/);
  expect(readSettings({ OPENAI_BASE_URL, SIGNALBOX_MODEL: "m", SIGNALBOX_MODEL_TIMEOUT_S: "0.5" }).model).toEqual({
    name: "m",
    baseUrl: OPENAI_BASE_URL,
    timeoutMs: 500,
  });
});

test("every bad setting is named, and no value is shown", () => {
  const read = () => readSettings({ PORT: "x", DATABASE_URL: "mysql://hunter2", SIGNALBOX_PUBLIC_URL: "hunter2" });
  expect(read).toThrow(/^PORT: .*\nDATABASE_URL: .*\nSIGNALBOX_PUBLIC_URL: .*$/);
  expect(read).not.toThrow(/hunter2/);
});

test("messages go to no private address unless it is listed, and a list that is not addresses is refused", () => {
  expect(readSettings({}).messages.allowedNetworks).toEqual([]);
  const { messages } = readSettings({
    SIGNALBOX_PRIVATE_DESTINATIONS: "10.0.0.0/8, ::1",
    SIGNALBOX_MESSAGE_RETRY_S: "1,2",
  });
  expect(messages).toMatchObject({ allowedNetworks: ["10.0.0.0/8", "::1"], retryS: [1, 2] });
  expect(() => readSettings({ SIGNALBOX_PRIVATE_DESTINATIONS: "true" })).toThrow(
    /^SIGNALBOX_PRIVATE_DESTINATIONS: Exp/,
  );
});

test("a generated secret is kept, for its owner's eyes only", () => {
  const SIGNALBOX_DATA_DIR = mkdtempSync(join(tmpdir(), "signalbox-test-"));
  onTestFinished(() => rmSync(SIGNALBOX_DATA_DIR, { recursive: true }));
  const { secret } = readSettings({ SIGNALBOX_DATA_DIR });
  expect(secret).toMatch(/^[\w-]{43}$/);
  expect(readSettings({ SIGNALBOX_DATA_DIR }).secret).toBe(secret);
  expect(statSync(join(SIGNALBOX_DATA_DIR, "secret")).mode & 0o777).toBe(0o600);
});

test("the docs list every setting", () => {
  const read = (path: string) => readFileSync(join(packageRoot, path), "utf8");
  const names = read("lib/server/settings.ts").match(/(?<=^ {4})[A-Z_]+(?=:)/gm)!;
  expect(names).toContain("DATABASE_URL");
  expect(names.filter((name) => !read("docs/settings.md").includes(`\`${name}\``))).toEqual([]);
});

test.each([
  [{ SIGNALBOX_OIDC_ISSUER: "http://localhost.example" }, /^SIGNALBOX_OIDC_ISSUER: Expected an https/],
  [{ SIGNALBOX_OIDC_ISSUER: "https://id.example" }, /^SIGNALBOX_OIDC_CLIENT_ID: /],
  [{ SIGNALBOX_OIDC_ISSUER: "https://id.example", SIGNALBOX_OIDC_CLIENT_ID: "c" }, /at least one role/],
  [{ SIGNALBOX_TRUSTED_PROXIES: "10.0.0.0/8" }, /^SIGNALBOX_PUBLIC_URL: /],
])("%j is refused as unsafe or incomplete", (environment, message) => {
  expect(() => readSettings(environment)).toThrow(message);
});
