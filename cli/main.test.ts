import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { buildSignalbox, runSignalbox, spawnSignalbox } from "../test/support/cli";
import { createClient } from "../test/support/client";
import { createStore, hasPostgres, type DatabaseKind } from "../test/support/stores";

vi.setConfig({ testTimeout: 240_000, hookTimeout: 240_000 });

beforeAll(buildSignalbox);

function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function storeEnv(kind: DatabaseKind) {
  const store = await createStore(kind);
  onTestFinished(store.remove);
  return store.env;
}

/** Saves the checkpoint and the key, and returns the options that name them. */
async function keepProof(download: (name: string) => Promise<string>) {
  const folder = scratchFolder();
  for (const name of ["checkpoint", "key"]) writeFileSync(join(folder, name), await download(name));
  return ["--checkpoint", join(folder, "checkpoint"), "--key", join(folder, "key")];
}

async function start(command: string, env: Record<string, string>, cwd?: string) {
  const running = spawnSignalbox([command, "--port", "0"], env, cwd);
  onTestFinished(async () => void (await running.stop()));
  return { ...running, url: await running.printed(/http:\/\/127\.0\.0\.1:\d+/) };
}

test.each(["", "serve", "demo", "user add", "agent add", "audit verify", "migrate"])(
  "signalbox %s --help",
  async (command) => {
    const { code, stdout, stderr } = await runSignalbox([...command.split(" ").filter(Boolean), "--help"]);
    expect({ code, stdout, stderr }).toEqual({
      code: 0,
      stdout: expect.stringContaining(`Usage: signalbox ${command}`),
      stderr: "",
    });
  },
);

test.each([
  ["nonsense", /unknown command/],
  ["serve --port http", /0 to 65535/],
  ["user add a@example.com", /--role/],
  ["user add a@example.com --role king", /operator, reviewer, auditor, admin/],
  ["audit verify missing.jsonl", /^missing\.jsonl: .*no such file/],
  ["audit verify .", /directory/],
  ["audit verify a.jsonl --key missing.key", /^missing\.key: .*no such file/],
  ["migrate", /^Set DATABASE_URL/],
  ["audit verify", /^There is no store in/],
])("signalbox %s exits with 2, says why, and makes no file", async (command, message) => {
  const folder = scratchFolder();
  expect(await runSignalbox(command.split(" "), {}, folder)).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect(readdirSync(folder)).toEqual([]);
});

test("settings come from .env, and the environment wins", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, ".env"), "SIGNALBOX_MAX_STEPS=many\nSIGNALBOX_MAX_NESTING=deep\n");
  const { code, stderr } = await runSignalbox(["agent", "add", "a"], { SIGNALBOX_MAX_NESTING: "5" }, folder);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^SIGNALBOX_MAX_STEPS: .*\n$/)]);
});

describe.for(["embedded", "postgres"] as const)("on %s", (kind) => {
  const testIfAvailable = test.skipIf(kind === "postgres" && !hasPostgres);

  testIfAvailable("the commands work before, while and after a server runs, and kill -9 loses nothing", async () => {
    const env = await storeEnv(kind);
    const run = (command: string) => runSignalbox(command.split(" "), env);
    const [token, early] = await Promise.all([
      run("user add a@example.com --role admin --token"),
      run("agent add early"),
    ]);
    expect([token.stdout, early.stdout]).toEqual([
      expect.stringMatching(/^sbt_\S+\n$/),
      expect.stringMatching(/^sbk_\S+\n$/),
    ]);

    const first = await start("serve", env);
    const late = await run("agent add late");
    expect(await run("user add nobody --role admin")).toMatchObject({
      code: 2,
      stderr: "email: Invalid email address\n",
    });
    const admin = createClient(first.url, token.stdout.trim());
    const trust = await keepProof(async (name) => (await admin.get(`/audit/${name}`)).text);
    expect(await runSignalbox(["audit", "verify", ...trust], env)).toEqual({
      code: 0,
      stdout:
        "Verified 6 events in 1 stream, and 0 blobs.\n6 sealed, 0 unsealed.\n" +
        "The log has only grown since the checkpoint of 6 events.\n",
      stderr: "",
    });
    const last = await admin.post("/agents", { name: "last" });
    expect((await first.stop("SIGKILL")).stdout).not.toContain("sign-in");
    expect(await run("audit verify")).toEqual({
      code: 0,
      stdout: expect.stringContaining("Verified 8 events"),
      stderr: expect.stringContaining("no signature was checked"),
    });

    const second = await start("serve", env);
    const keys = [early.stdout.trim(), late.stdout.trim(), last.body.key];
    const replies = await Promise.all(keys.map((key) => createClient(second.url, key).get("/me")));
    expect(replies.map(({ body }) => body.actor.name)).toEqual(["early", "late", "last"]);
    expect((await second.stop("SIGINT")).code).toBe(0);
  });
});

test("serve prints the first admin's link at each start, until someone has signed in", async () => {
  const env = { ...(await storeEnv("embedded")), SIGNALBOX_ADMIN_EMAIL: "boss@example.com" };
  const first = await start("serve", env);
  expect(await first.printed(/\S+#token=/)).toBe(`${first.url}/sign-in#token=`);
  expect((await first.stop()).code).toBe(0);

  const second = await start("serve", env);
  const browser = createClient(second.url);
  const signedIn = await browser.post("/api/auth/sign-in/link", { token: await second.printed(/sbl_\S+/) });
  const me = await browser.get("/me", undefined, { cookie: signedIn.headers.getSetCookie()[0]!.split(";")[0]! });
  expect(me.body.actor).toMatchObject({ name: "boss@example.com", role: "admin" });
  await second.stop();

  expect((await (await start("serve", env)).stop()).stdout).not.toContain("sign-in");
});

test("serve names a folder or a port that is in use, and lets only its owner read its token", async () => {
  const env = await storeEnv("embedded");
  const { url, stop } = await start("serve", env);
  const { port } = new URL(url);
  expect(await runSignalbox(["serve", "--port", "0"], env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^Another Signalbox process is using [^\n]*\n$/),
  });
  expect(await runSignalbox(["serve"], { ...(await storeEnv("embedded")), PORT: port })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Port ${port} on 127.0.0.1 is in use`),
  });
  const file = join(env.SIGNALBOX_DATA_DIR, "server.json");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await stop();
  expect(existsSync(file)).toBe(false);
});

test("the demo has its own store, its people and its agents, answers only on localhost, and leaves nothing", async () => {
  const folder = scratchFolder();
  const demo = await start(
    "demo",
    { DATABASE_URL: "not a database", SIGNALBOX_DATA_DIR: join(folder, "real"), TMPDIR: folder },
    folder,
  );
  const browser = createClient(demo.url);
  expect((await browser.get("/api/auth/options")).body.demo_people).toHaveLength(4);
  const signedIn = await browser.post("/api/auth/demo", { email: "auditor@example.com" });
  const session = { cookie: signedIn.headers.getSetCookie()[0]!.split(";")[0]! };
  await vi.waitFor(
    async () => {
      const { data } = (await browser.get("/audit?type=run.created&limit=200", undefined, session)).body;
      expect(new Set(data.map(({ actor }: any) => actor.name))).toEqual(
        new Set(["refund-agent", "inventory-agent", "research-agent", "pipeline-agent", "shipping-agent"]),
      );
    },
    { timeout: 90_000, interval: 500 },
  );

  const [rebound] = await once(get(`${demo.url}/api/auth/options`, { headers: { host: "other.example" } }), "response");
  expect(rebound.resume().statusCode).toBe(403);

  const trust = await keepProof(async (name) => (await browser.get(`/audit/${name}`, undefined, session)).text);
  const exported = (await browser.get("/audit/export", undefined, session)).text;
  // This waits for the agents too, since they share the demo's standard error.
  expect((await demo.stop()).code).toBe(0);
  expect(readdirSync(folder)).toEqual([]);

  const file = join(folder, "audit.jsonl");
  writeFileSync(file, `\ufeff${exported.replaceAll("\n", "\r\n")}`);
  expect(await runSignalbox(["audit", "verify", file, ...trust])).toEqual({
    code: 0,
    stdout: expect.stringMatching(/^Verified .*\n\d+ sealed, \d+ unsealed\.\nThe log has only grown since/),
    stderr: "",
  });
  const piped = spawnSignalbox(["audit", "verify", "-"]);
  piped.stdin.end(exported.replace('"role":"operator"', '"role":"reviewer"'));
  expect(await piped.ended).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Verification failed at stream system, seq 1:/),
  });
});
