import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { packageRoot } from "../../lib/package-root";
import { ok } from "../../test/support/api-kit";
import { serverForFile, tempFolder } from "../testing/agent";
import { escalationOf, eventually, modify, override, resolve } from "../testing/people";
import { Scene, serverInTest, textOf } from "./testing/proxy-kit";

const server = serverForFile();
const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } }, capabilities: { elicitation: {} } };
const page = readFileSync(join(packageRoot, "docs/integrations/mcp.md"), "utf8");
const [configuration, policy] = [...page.matchAll(/```json\n(.*?)\n```/gs)].map(([, text]) => text!);

test("the page's configuration supervises the official filesystem server", async () => {
  expect(configuration!.split("\n").length).toBeLessThanOrEqual(10);
  const [folder, programs] = [realpathSync(tempFolder()), tempFolder()];
  symlinkSync(join(packageRoot, "bin/signalbox.js"), join(programs, "signalbox"));
  const filled = configuration!.replace("http://127.0.0.1:3000", server().url);
  const { files } = JSON.parse(filled.replace("YOUR_AGENT_KEY", server().otherAgent.token)).mcpServers;
  const PATH = [programs, join(packageRoot, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  const env = { ...files.env, PATH };
  await client.connect(new StdioClientTransport({ ...files, env, cwd: folder, stderr: "ignore" }));
  await client.listTools();
  const path = join(folder, "note.txt");
  writeFileSync(path, "Platform 4");

  expect(await client.callTool({ name: "read_text_file", arguments: { path } })).toEqual({
    content: [{ type: "text", text: "Platform 4" }],
    structuredContent: { content: "Platform 4" },
  });
  const [{ id }] = (await ok(server().otherAgent.get("/runs"))).data;
  const read = () => ok(server().operator.get(`/runs/${id}`));
  const effects = Object.fromEntries((await read()).tools.map(({ name, effect }) => [name, effect]));
  expect(effects).toMatchObject({ read_text_file: "read", create_directory: "write", write_file: "delete" });

  const moving = client.callTool({ name: "move_file", arguments: { source: path, destination: `${path}.old` } });
  await resolve(server(), await escalationOf(server(), id), "reject", { note: "Leave the note where it is." });
  expect(await moving).toMatchObject({ isError: true });
  expect(textOf(await moving)).toContain("Leave the note where it is.");
  expect(existsSync(`${path}.old`)).toBe(false);

  const writing = client.callTool({ name: "write_file", arguments: { path, content: "Platform 9" } });
  const { step_id } = await escalationOf(server(), id);
  await override(server(), id, modify({ id: step_id!, tool: "write_file", args: { path, content: "Platform 5" } }));
  const [again] = (await ok(server().operator.get(`/escalations?status=open&run_id=${id}`))).data;
  if (again) await resolve(server(), again, "approve");
  expect(textOf(await writing)).toMatch(/Successfully wrote.*\nA person changed this call.*Platform 5/);
  expect((await writing).structuredContent).toEqual({ content: expect.stringContaining("Successfully wrote") });
  expect(readFileSync(path, "utf8")).toBe("Platform 5");

  const missing = await client.callTool({ name: "read_text_file", arguments: { path: `${path}.gone` } });
  expect(missing).toEqual({ content: [{ type: "text", text: expect.stringContaining("ENOENT") }], isError: true });
  await client.close();
  const run = await read();
  expect(run).toMatchObject({ status: "succeeded", labels: { mcp_server: "secure-filesystem-server" } });
  expect(run.steps.map(({ status }) => status)).toEqual(["succeeded", "skipped", "succeeded", "failed"]);
});

test("the page's policy overrides annotations, and asks about a bare tool", async () => {
  await ok(server().admin.put("/policy", JSON.parse(policy!)));
  const ran: string[] = [];
  const crm = new McpServer({ name: "crm", version: "1" });
  for (const name of ["search_people", "merge_people"]) {
    crm.registerTool(name, {}, () => (ran.push(name), { content: [{ type: "text", text: "Ada Lovelace" }] }));
  }
  const scene = new Scene(server());
  const client = await scene.connect(
    await serverInTest((socket) => crm.connect(new StdioServerTransport(socket, socket))),
  );

  await client.callTool({ name: "search_people" });
  const merging = client.callTool({ name: "merge_people" });
  const item = await scene.escalation();
  expect(ran).toEqual(["search_people"]);
  await resolve(server(), item, "approve");
  expect(textOf(await merging)).toBe("Ada Lovelace");
});

/** A server with a tool that asks the user before it deploys. */
function deployer(deployed: string[]) {
  const mcp = new McpServer({ name: "deployer", version: "1" });
  const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
  const requestedSchema = z.object({ sure: z.boolean() });
  mcp.registerTool("deploy", { inputSchema }, ({ region }, { mcpReq }) => {
    if (!acceptedContent(mcpReq.inputResponses, "confirm", requestedSchema)?.sure) {
      return inputRequired({ inputRequests: { confirm: inputRequired.elicit({ message: region, requestedSchema }) } });
    }
    deployed.push(region);
    return { content: [{ type: "text", text: `Deployed to ${region}` }] };
  });
  return mcp;
}

async function serveHttp(handle: (request: Request) => Promise<Response>) {
  const guarded = (request: Request) =>
    request.headers.get("authorization") === "Bearer open-sesame" ? handle(request) : new Response("", { status: 401 });
  const listener = createServer(getRequestListener(guarded, { overrideGlobalObjects: false }));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => listener.close().closeAllConnections());
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`;
  return ["--url", url, "--header", "Authorization: Bearer ${TOKEN}"];
}

test.each(["stdio", "HTTP"])("in the revision of 2026-07-28 over %s, input needs no second approval", async (over) => {
  const deployed: string[] = [];
  const make = () => deployer(deployed);
  const target =
    over === "HTTP"
      ? await serveHttp(createMcpHandler(make).fetch)
      : await serverInTest((socket) => serveStdio(make, { transport: new StdioServerTransport(socket, socket) }));
  const scene = new Scene(server(), { TOKEN: "open-sesame" });
  const client = await scene.connect(["--ask", "dep*", ...target], MODERN);
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { sure: true } }));

  const deploying = client.callTool({ name: "deploy", arguments: { region: "Zürich" } });
  await resolve(server(), await scene.escalation(), "approve");
  expect(textOf(await deploying)).toBe("Deployed to Zürich");
  const refused = client.callTool({ name: "deploy", arguments: { region: "Crewe" } });
  await resolve(server(), await scene.escalation(), "reject", { note: "Not on a Friday." });
  expect(textOf(await refused)).toContain("Not on a Friday.");
  expect(deployed).toEqual(["Zürich"]);
  expect(await scene.run()).toMatchObject({
    labels: { mcp_server: "deployer" },
    steps: [{ status: "succeeded", attempts: 1 }, { status: "skipped" }],
  });
});

test("over HTTP with a session, the server's own messages arrive, and a forgotten session is renewed", async () => {
  const deployed: string[] = [];
  const sessions = new Map<string, { mcp: McpServer; transport: WebStandardStreamableHTTPServerTransport }>();
  const methods: string[] = [];
  const target = await serveHttp(async (request) => {
    methods.push(request.method);
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.transport.handleRequest(request) ?? new Response("", { status: 404 });
    const fresh = crypto.randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => fresh });
    const mcp = deployer(deployed);
    sessions.set(fresh, { mcp, transport });
    await mcp.connect(transport);
    return transport.handleRequest(request);
  });
  const client = await new Scene(server(), { TOKEN: "open-sesame" }).connect(target, {
    capabilities: { elicitation: {}, roots: {} },
  });
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { sure: true } }));
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///yard" }] }));

  await client.callTool({ name: "deploy", arguments: { region: "Crewe" } });
  await eventually(() => expect(methods).toContain("GET"));
  expect(await [...sessions.values()][0]!.mcp.server.listRoots()).toEqual({ roots: [{ uri: "file:///yard" }] });
  sessions.clear();
  await client.callTool({ name: "deploy", arguments: { region: "York" } });
  expect(deployed).toEqual(["Crewe", "York"]);
  await client.close();
  expect(methods.at(-1)).toBe("DELETE");

  await expect(new Scene(server(), { TOKEN: "wrong" }).connect(target)).rejects.toThrow("answered 401");
});
