import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ok } from "../../test/support/api-kit";
import { runSignalbox } from "../../test/support/cli";
import { describeOnAnyDatabase } from "../../test/support/server";
import { gate, tempFolder } from "../testing/agent";
import { eventually, openEscalations, override, resolve } from "../testing/people";
import { startProxy } from "../testing/proxy";
import { linesOf } from "./messages";
import { Scene, serverInTest, textOf } from "./testing/proxy-kit";

const PAID = '{"content":[{"type":"text","text":"Paid, receipt 7731"}]}';
const tool = (name: string, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });
const callOf = (id: number, name: string, args = "{}") =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;

/** A server that the test scripts, with one tool on each page of its list. `onCall` gives a result's text. */
async function scripted(onCall: (params: any) => string | Promise<string> = () => PAID) {
  const script = {
    tools: [tool("look", { annotations: { readOnlyHint: true } }), tool("pay")] as object[],
    heard: [] as string[],
    calls: [] as any[],
    say: (text: string) => void text,
    end: () => {},
  };
  const args = await serverInTest(async (socket) => {
    const say = (script.say = (text) => void socket.write(`${text}\n`));
    script.end = () => void socket.destroy();
    const hear = async ({ id, method, params }) => {
      const answer = (result: string) => say(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`);
      if (method === "initialize") {
        const serverInfo = { name: "till", version: "1" };
        answer(JSON.stringify({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo }));
      } else if (method === "tools/list") {
        const page = Number(params?.cursor ?? 0);
        const nextCursor = page + 1 < script.tools.length ? String(page + 1) : undefined;
        answer(JSON.stringify({ tools: [script.tools[page]], nextCursor }));
      } else if (method === "tools/call") {
        script.calls.push(params);
        answer(await onCall(params));
      }
    };
    try {
      for await (const { text, value } of linesOf(socket)) void (script.heard.push(text), hear(value as any));
    } catch {
      // The proxy was killed.
    }
  });
  return Object.assign(script, { args });
}

describeOnAnyDatabase(
  "signalbox mcp",
  (server) => {
    test("all but tool calls passes byte for byte, in both directions, and opens no run", async () => {
      const [scene, mcp] = [new Scene(server()), await scripted()];
      const proxy = scene.start(mcp.args);
      const messages = [
        '{"jsonrpc":"2.0", "id":9007199254740993,"method":"x/unknown","params":{"a":1.0,"__proto__":{"b":"\\ud83d\u2028"}}}',
        '{"jsonrpc":"2.0","id":"1","method":"sampling/createMessage","params":{"maxTokens":1e3},"extra":true}',
        '{"id":1,"jsonrpc":"2.0","result":{"roots":[],"n":12345678901234567890}}',
        '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"t","progress":0.50}}',
        '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}}',
        '[{"jsonrpc":"2.0","id":2,"method":"ping"}]',
      ];
      messages.forEach(proxy.say);
      await eventually(() => expect(mcp.heard).toEqual(messages));
      messages.forEach(mcp.say);
      for (const message of messages) expect(await proxy.hear()).toBe(message);

      const disguised = [
        `[${callOf(5, "pay")}]`,
        callOf(6, "pay", '{"a":NaN}'),
        callOf(7, "pay", "[]"),
        callOf(8, "pay", `{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}`),
      ];
      for (const [index, message] of disguised.entries()) {
        proxy.say(message);
        expect(JSON.parse(await proxy.hear()).error.code).toBe([-32600, -32700, -32602, -32602][index]);
      }
      expect([mcp.heard, await scene.runs()]).toEqual([messages, []]);
      mcp.end();
      expect(await proxy.ended).toBe(3);
    });

    test("a call keeps its id and its values, and like calls are separate, also past the limit on steps", async () => {
      const values = '{"n":12345678901234567890,"x":0.12345678901234567890123,"__proto__":"a\\u0000b\\ud83d"}';
      const result = `{"content":[{"type":"text","text":"Paid"}],"structuredContent":${values},"_meta":{"k":1}}`;
      const [scene, mcp] = [new Scene(server()), await scripted(() => result)];
      const proxy = scene.start(mcp.args);
      proxy.say(callOf(1, "pay", values).replace('"id":1', '"id":9007199254740993'));
      expect(await proxy.hear()).toBe(`{"jsonrpc":"2.0","id":9007199254740993,"result":${result}}`);
      expect(mcp.heard.at(-1)).toContain(`"arguments":${values}`);

      const ids = [2, 3, 4, 5, 6, 7];
      for (const id of ids) proxy.say(callOf(id, "pay", values));
      for (let left = ids.length; left > 0; left--) expect(await proxy.hear()).toContain(result);
      expect(mcp.calls).toHaveLength(7);
      expect((await scene.runs()).map(({ steps }) => steps.length)).toEqual([5, 2]);
    });

    test("the catalog follows pages and changes, never weakens, and survives a broken schema", async () => {
      const [scene, mcp] = [new Scene(server()), await scripted()];
      const client = await scene.connect(mcp.args);
      const effects = async () => (await scene.run()).tools.map(({ name, effect }) => `${name} ${effect}`);
      await client.callTool({ name: "look" });
      expect(await effects()).toEqual(["look read", "pay delete"]);

      mcp.tools = [
        tool("look", { annotations: { destructiveHint: false } }),
        tool("pay", { annotations: { readOnlyHint: true } }),
        tool("odd", { inputSchema: { type: "object", properties: { a: { type: "text" } } } }),
        tool("strict", { inputSchema: { type: "object", required: ["amount"] } }),
      ];
      const noticed = gate();
      client.setNotificationHandler("notifications/tools/list_changed", noticed.open);
      mcp.say('{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}');
      await noticed.passed;
      await client.callTool({ name: "look" });
      expect(await effects()).toEqual(["look write", "pay delete", "odd delete", "strict delete"]);
      expect(textOf(await client.callTool({ name: "strict" }))).toMatch(/The call failed.*amount/);
      await client.callTool({ name: "unlisted" });
      expect((await effects()).at(-1)).toBe("unlisted delete");
      expect(mcp.calls.map(({ name }) => name)).toEqual(["look", "look", "unlisted"]);
    });

    test("a call that the client gave up on does not run, and its repeat joins the approval and runs once", async () => {
      const [scene, mcp] = [new Scene(server()), await scripted()];
      const client = await scene.connect(["--ask-writes", ...mcp.args]);
      const pay = (args: object, signal?: AbortSignal) =>
        client.callTool({ name: "pay", arguments: { ...args } }, { signal });
      // The client's timeout cancels a request in the same way.
      const patience = new AbortController();
      const abandoned = pay({ to: "Ada", amount: 5 }, patience.signal);
      const asked = await scene.escalation();
      patience.abort("Timed out");
      await expect(abandoned).rejects.toThrow("Timed out");
      await client.callTool({ name: "look" });
      await resolve(server(), asked, "approve");
      await client.callTool({ name: "look" });
      expect(mcp.calls.map(({ name }) => name)).toEqual(["look", "look"]);
      expect((await scene.run()).steps[0]).toMatchObject({ status: "pending", attempts: 0 });

      expect(textOf(await pay({ amount: 5, to: "Ada" }))).toBe("Paid, receipt 7731");
      expect((await scene.run()).steps[0]).toMatchObject({ status: "succeeded", attempts: 1 });

      // A client may also try again without cancelling. The earlier approval is spent.
      const first = pay({ to: "Ada", amount: 5 });
      const item = await scene.escalation();
      await client.callTool({ name: "look" });
      const second = pay({ to: "Ada", amount: 5 });
      await client.callTool({ name: "look" });
      await resolve(server(), item, "approve");
      expect(await first).toEqual(await second);
      expect(mcp.calls.filter(({ name }) => name === "pay")).toHaveLength(2);
    });

    test("a wait sends rising progress and is answered pending, and a repeat joins it after a kill", async () => {
      const heard = gate();
      const scene = new Scene(server());
      const mcp = await scripted(async ({ _meta: { progressToken } }) => {
        const params = { progressToken, progress: 0, total: 2, message: "Paying" };
        mcp.say(JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params }));
        await heard.passed;
        return PAID;
      });
      const args = ["--ask", "pay", ...mcp.args];
      const first = scene.start(["--wait", "0.3", ...args]);
      await eventually(async () => {
        first.say(callOf(1, "pay"));
        expect(await first.hear()).toMatch(/Pending: this call waits for a person.*"isError":true/);
      });
      await first.kill();
      const item = await scene.escalation();

      const client = await scene.connect(args);
      const progress: any[] = [];
      const onprogress = (step) => (progress.push(step), step.total && heard.open());
      const paying = client.callTool({ name: "pay" }, { onprogress });
      await eventually(() => expect(progress).not.toEqual([]));
      await resolve(server(), item, "approve");
      expect(textOf(await paying)).toBe("Paid, receipt 7731");
      expect(progress[0]).toEqual({ progress: 1, message: "Waiting for a person" });
      expect(progress.at(-1)).toEqual({ progress: progress.length, total: progress.length + 2, message: "Paying" });
      await client.close();
      expect(await scene.runs()).toMatchObject([{ status: "succeeded", steps: [{ attempts: 1 }] }]);
    });

    test("a call that another proxy has answered meanwhile is a new call", async () => {
      const [scene, mcp] = [new Scene(server()), await scripted()];
      const first = await scene.connect(["--ask-writes", ...mcp.args]);
      const paying = first.callTool({ name: "pay" });
      const item = await scene.escalation();
      const second = await scene.connect(["--ask-writes", ...mcp.args]);
      await second.callTool({ name: "look" });
      await resolve(server(), item, "approve");
      await paying;

      const again = second.callTool({ name: "pay" });
      await resolve(server(), await scene.escalation(), "reject", { note: "It is paid already." });
      expect(textOf(await again)).toContain("It is paid already.");
    });

    test("a success that holds an error is held, and `isError` is a failed attempt", async () => {
      const hidden = JSON.stringify({
        content: [{ type: "text", text: '{"success":false,"error_code":"SQL_ERROR"}' }],
      });
      const failed = {
        content: [{ type: "text", text: "No such table" }],
        structuredContent: { at: 3 },
        isError: true,
      };
      const scene = new Scene(server());
      const mcp = await scripted(({ name }) => (name === "pay" ? hidden : JSON.stringify(failed)));
      const client = await scene.connect(mcp.args);
      const paying = client.callTool({ name: "pay" });
      const held = await scene.escalation();
      expect(held.reason).toBe("PARTIAL_FAILURE");
      await resolve(server(), held, "provide_output", { output: "Paid by hand" });
      expect(await paying).toEqual({ content: [{ type: "text", text: "Paid by hand" }] });

      expect(await client.callTool({ name: "look" })).toEqual(failed);
      const { id, steps } = await scene.run();
      expect(steps[1]).toMatchObject({ status: "failed", attempts: 1, error: { message: "No such table" } });
      await client.callTool({ name: "look" });
      const third = client.callTool({ name: "look" });
      expect((await scene.escalation()).reason).toBe("RETRY_BUDGET_EXHAUSTED");
      const operations = [
        { operation: "DELETE", target_step_id: (await scene.escalation()).step_id },
        { operation: "GUIDE", text: "Ask the customer instead." },
      ];
      await override(server(), id, { operations });
      expect(textOf(await third)).toContain("Ask the customer instead.");

      await ok(server().operator.post(`/runs/${id}/abort`, {}));
      expect(textOf(await client.callTool({ name: "pay" }))).toContain("aborted");
      expect(mcp.calls).toHaveLength(4);
    });

    test("a write that is cancelled or cut off while it runs goes to a person, and is not run again", async () => {
      const [scene, mcp] = [new Scene(server()), await scripted(() => new Promise(() => {}))];
      const proxy = scene.start(mcp.args);
      proxy.say(callOf(1, "pay"));
      await eventually(() => expect(mcp.calls).toHaveLength(1));
      const { id: requestId } = JSON.parse(mcp.heard.at(-1)!);
      proxy.say('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}');
      const item = await scene.escalation();
      expect(mcp.heard.map((text) => JSON.parse(text).params)).toContainEqual({ requestId });
      proxy.say(callOf(2, "pay"));
      await resolve(server(), item, "provide_output", { output: JSON.parse(PAID) });
      expect(await proxy.hear()).toBe(`{"jsonrpc":"2.0","id":2,"result":${PAID}}`);

      proxy.say(callOf(3, "pay", '{"again":true}'));
      await eventually(() => expect(mcp.calls).toHaveLength(2));
      mcp.end();
      expect(await proxy.hear()).toContain("The tool ran, but");
      const open = await openEscalations(server(), item.run_id);
      expect([item, ...open].map(({ reason }) => reason)).toEqual(["OUTCOME_UNKNOWN", "OUTCOME_UNKNOWN"]);
    });

    test("while Signalbox is out of reach no tool runs, the error says why, and later calls work", async () => {
      let isDown = false;
      const gateway = await startProxy(server().url, () => (isDown ? { status: 502 } : undefined));
      const mcp = await scripted();
      const client = await new Scene(server(), { SIGNALBOX_URL: gateway.url }).connect(mcp.args);
      await client.callTool({ name: "look" });
      isDown = true;
      const refused = await client.callTool({ name: "pay" });
      expect(refused.isError).toBe(true);
      expect(textOf(refused)).toMatch(/^The tool did not run.*Cannot reach Signalbox at .*502/);
      isDown = false;
      await client.callTool({ name: "look" });
      expect(mcp.calls.map(({ name }) => name)).toEqual(["look", "look"]);
    });

    test("the server's environment has neither the agent's key nor what is in `.env`", async () => {
      const folder = tempFolder();
      writeFileSync(join(folder, ".env"), "OPENAI_API_KEY=from-the-file\n");
      const scene = new Scene(server(), { OWN_TOKEN: "kept", HEADERS: `Bearer ${server().agent.token}` });
      const dump = 'fs.writeFileSync("env.json", JSON.stringify(process.env))';
      expect(await scene.start(["--", process.execPath, "-e", dump], folder).ended).toBe(0);
      const seen = readFileSync(join(folder, "env.json"), "utf8");
      expect(JSON.parse(seen).OWN_TOKEN).toBe("kept");
      for (const secret of [server().agent.token, "from-the-file"]) expect(seen).not.toContain(secret);
    });
  },
  { env: { SIGNALBOX_MAX_STEPS: "5" } },
);

describe("a wrong call exits with 2, and names the cause", () => {
  const env = { SIGNALBOX_URL: "http://signalbox.invalid", SIGNALBOX_KEY: "key" };
  test.each([
    [[], env, "command after --"],
    [["--header", "X: ${UNSET}"], env, "UNSET is not set"],
    [["--", "no-such-program"], env, "Cannot start the MCP server: spawn no-such-program ENOENT"],
    [["--", "node"], { ...env, SIGNALBOX_KEY: "" }, "Set SIGNALBOX_KEY"],
  ])("%j", async (args, settings, cause) => {
    const ending = await runSignalbox(["mcp", ...args], settings);
    expect(ending).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });
});
