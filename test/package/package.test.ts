import { spawn } from "node:child_process";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFailed, onTestFinished, test, vi } from "vitest";
import { packageRoot } from "../../lib/package-root";
import manifest from "../../package.json";
import { ok } from "../support/api-kit";
import { watch } from "../support/cli";
import { createClient } from "../support/client";
import { startTestServer } from "../support/server";
import { projectWith, run, scratchFolder, type Project } from "./project";

vi.setConfig({ testTimeout: 900_000 });
const PATIENTLY = { timeout: 90_000, interval: 500 };

// One project takes both in turn, so that the dependencies are installed once.
test("installed from npm pack, and then from a git address, the demo does the main job", async () => {
  const [folder, project] = [scratchFolder(), scratchFolder()];
  const tarball = await run(packageRoot, "npm", ["pack", "--loglevel=error", `--pack-destination=${folder}`]);
  await expectFullPackage(await projectWith(join(folder, tarball), project));

  // A repository of the working tree, so that changes are tested before they are committed.
  const repository = scratchFolder();
  const git = (...args: string[]) => run(packageRoot, "git", [`--git-dir=${repository}`, ...args]);
  await git("init", "--bare");
  await git("--work-tree=.", "add", "--all");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await git("--work-tree=.", ...author, "commit", "--no-verify", "--no-gpg-sign", "--message=Everything");
  await expectFullPackage(await projectWith(`git+${pathToFileURL(repository)}`, project));
});

test("the client installs alone, with its types, and drives a run and an MCP server", async () => {
  const tarball = await run(packageRoot, process.execPath, ["scripts/pack-client.js", scratchFolder()]);
  const project = await projectWith(tarball);
  expectOnlyWhatRuns(project, ["LICENSE", "dist", "package.json"]);
  expectNotInstalled(project, "next", "react", "@prisma", "@electric-sql", "pg", "@langchain", "@openai", "ai");

  const server = await startTestServer();
  onTestFinished(server.stop);
  const env = { SIGNALBOX_URL: server.url, SIGNALBOX_KEY: server.agent.token };
  const agent = `
    import { Signalbox } from "signalbox/sdk";
    const plan = { goal: "Add", tools: [{ name: "add" }], steps: [{ id: "sum", tool: "add", args: { a: 2, b: 3 } }] };
    const run = await new Signalbox().planRun(plan, { add: ({ a, b }) => a + b });
    console.log(JSON.stringify(await run.execute()));`;
  expect(JSON.parse(await project.node(agent, env))).toMatchObject({ status: "succeeded", outputs: { sum: 5 } });

  const client = new Client({ name: "test", version: "1" });
  const args = ["mcp", "--", join(packageRoot, "node_modules/.bin/mcp-server-filesystem"), project.folder];
  await client.connect(new StdioClientTransport({ command: project.bin, args, env, stderr: "ignore" }));
  onTestFinished(() => client.close());
  await client.listTools();
  const path = join(project.folder, "package.json");
  const { content } = await client.callTool({ name: "read_text_file", arguments: { path } });
  expect(content).toEqual([{ type: "text", text: readFileSync(path, "utf8") }]);
  expect((await ok(server.agent.get("/runs"))).data).toHaveLength(2);

  await expectWrappers(project);
});

async function expectFullPackage(project: Project) {
  expectOnlyWhatRuns(project, ["LICENSE", "README.md", "bin", "dist", "package.json", "prisma", "prompts"]);
  expectNotInstalled(project, "next", "react", "prisma", "typescript");
  const imports = `
    const { Signalbox } = await import("signalbox/sdk");
    console.log(typeof Signalbox, Object.keys(await import("signalbox/procedures")).length > 0);`;
  expect(await project.node(imports)).toBe("function true");

  const demo = watch(spawn(project.bin, ["demo", "--port", "0"], { cwd: project.folder, env: pathOnly() }));
  onTestFinished(async () => void (await demo.stop()));
  onTestFailed(() => console.error(demo.output.stderr));
  const url = await demo.printed(/http:\S+(?=\n)/);
  const runId = await redirectRefund(url);
  expect(await expectPageWithAssets(`${url}/runs/${runId}`)).toContain(runId);
  await expectPageWithAssets(url);
  expect((await demo.stop()).code).toBe(0);
}

function pathOnly() {
  return { PATH: process.env.PATH } as unknown as NodeJS.ProcessEnv;
}

function expectOnlyWhatRuns({ installed, files }: Project, topLevel: string[]) {
  expect([...new Set(files.map((file) => file.split("/")[0]))].sort()).toEqual(topLevel);
  expect(files.filter((file) => /\.test\.|(^|\/)(\.|testing\/)/.test(file))).toEqual([]);
  // The git install is built in npm's cache. A folder such as /app would also match the project's own.
  const paths = ["_cacache", ...(packageRoot.split("/").length > 2 ? [packageRoot] : [])];
  const holdsPath = (file: string) => paths.some((path) => readFileSync(join(installed, file)).includes(path));
  expect(files.filter(holdsPath)).toEqual([]);
}

function expectNotInstalled({ folder }: Project, ...names: string[]) {
  expect(names.filter((name) => existsSync(join(folder, "node_modules", name)))).toEqual([]);
}

async function redirectRefund(url: string) {
  const api = createClient(url);
  const signIn = async (role: string) => {
    const { headers } = await api.post("/api/auth/demo", { email: `${role}@example.com` });
    const session = { cookie: headers.getSetCookie()[0]!.split(";")[0]!, origin: url };
    return (path: string, body?: object) => ok(api[body ? "post" : "get"](path, body, session));
  };
  const [operator, reviewer] = [await signIn("operator"), await signIn("reviewer")];
  const { run_id } = await vi.waitUntil(async () => {
    const { data } = await operator("/escalations?status=open");
    return data.find((item) => item.reason === "RETRY_BUDGET_EXHAUSTED" && JSON.stringify(item).includes("order 1042"));
  }, PATIENTLY);

  const sentence = { type: "REDIRECTION", step_id: "refund", instruction: "use wire_transfer instead" };
  const { id } = await operator(`/runs/${run_id}/overrides`, sentence);
  const { digest } = await operator(`/patches/${id}?wait_s=50`);
  await reviewer(`/patches/${id}/approve`, { digest });
  await vi.waitFor(async () => expect((await operator(`/runs/${run_id}`)).status).toBe("succeeded"), PATIENTLY);
  return run_id;
}

/** Follows the page's scripts and styles, and the styles' fonts. */
async function expectPageWithAssets(address: string) {
  const page = await (await fetch(address)).text();
  const assets = new Set(
    [...page.matchAll(/(?:src|href)="(\/[^"]+\.\w+)"/g)].map(([, path]) => new URL(path!, address).href),
  );
  for (const asset of assets) {
    const response = await fetch(asset);
    expect(response.status, asset).toBe(200);
    const text = await response.text();
    if (!asset.endsWith(".css")) continue;
    for (const [, font] of text.matchAll(/url\(([^)"]+\.woff2)\)/g)) assets.add(new URL(font!, asset).href);
  }
  expect([...assets].map((asset) => asset.split(".").at(-1))).toEqual(expect.arrayContaining(["js", "css", "woff2"]));
  return page;
}

/** With the frameworks beside it, each wrapper loads, has types, and throws the errors that `signalbox/sdk` exports. */
async function expectWrappers({ folder, node }: Project) {
  for (const name of ["@langchain", "@openai", "ai", "@types"]) {
    symlinkSync(join(packageRoot, "node_modules", name), join(folder, "node_modules", name));
  }
  const wrappers = Object.keys(manifest.exports).flatMap((path) => path.match(/(?<=^\.\/sdk\/).+/) ?? []);
  const throwing = `
    import { SignalboxError } from "signalbox/sdk";
    const results = [];
    for (const name of ${JSON.stringify(wrappers)}) {
      const { Supervisor } = await import("signalbox/sdk/" + name);
      try { new Supervisor({}); } catch (error) { results.push(error instanceof SignalboxError); }
    }
    console.log(results.join());`;
  expect(await node(throwing, { SIGNALBOX_URL: "not an address" })).toBe("true,true,true");

  // A declaration that is missing turns its types into `any`, which these lines would then accept.
  const misuses = [
    'import { Signalbox } from "signalbox/sdk";\n// @ts-expect-error\nnew Signalbox({ url: 1 });',
    ...wrappers.map(
      (name, n) => `import { Supervisor as S${n} } from "signalbox/sdk/${name}";\n// @ts-expect-error\nnew S${n}(1);`,
    ),
  ];
  writeFileSync(join(folder, "agent.ts"), misuses.join("\n"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  await run(folder, join(packageRoot, "node_modules/.bin/tsc"), [...flags, "agent.ts"]);
}
