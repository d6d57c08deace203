import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import type { TestServer } from "../../test/support/server";
import { clientOf } from "./agent";
import { escalationsOf, optionsFor, PROMPT, type RunAgent, runIdOf, type TestAgent } from "./framework";
import { eventually, modify, openEscalations, override, resolve } from "./people";
import { startProxy } from "./proxy";
import { startToolCallingModel, type Turn } from "./tool-calling-model";

/** What every integration promises, tested in one framework. */
export function describePromises(server: () => TestServer, runAgent: RunAgent): void {
  const amount = z.object({ amount: z.number() });
  const refund100: Turn = [["c1", "refund", { amount: 100 }]];

  async function shop(
    turns: Turn[],
    more: Partial<TestAgent["options"]> = {},
    schema: z.ZodObject = amount,
  ): Promise<TestAgent & Record<"refund" | "email", ReturnType<typeof vi.fn>>> {
    const refund = vi.fn((args: object) => ({ refunded: args }));
    const email = vi.fn(() => "Sent");
    return {
      model: await startToolCallingModel(...turns),
      tools: { refund: { schema, execute: refund }, email: { schema: z.object({}), execute: email } },
      settings: { refund: { effect: "financial", requires_approval: true } },
      options: optionsFor(server(), more),
      refund,
      email,
    };
  }

  async function decide({ options }: TestAgent, action: string, more = {}): Promise<void> {
    await resolve(server(), (await escalationsOf(server(), options))[0], action, more);
  }

  async function edit({ options }: TestAgent, tool: string, args: object): Promise<void> {
    const [{ run_id, step_id }] = await escalationsOf(server(), options);
    await override(server(), run_id, modify({ id: `${step_id}`, tool, args }));
    for (const item of await openEscalations(server(), run_id)) await resolve(server(), item, "approve");
  }

  const argsOf = (tool: ReturnType<typeof vi.fn>): unknown[] => tool.mock.calls.map(([args]) => args);

  describe("a supervised agent", () => {
    it("runs an ungated call in two requests, as a write, and not again when it is replayed", async () => {
      const proxy = await startProxy(server().url);
      const signalbox = clientOf(server(), { url: proxy.url });
      const agent = await shop([[["c1", "email", {}]]], { signalbox, shareConversation: false });
      await runAgent(agent);
      expect(proxy.requests.map(({ route }) => route)).toEqual(["health", "runs", "calls", "result"]);
      await runAgent(agent);
      expect([agent.model.results(), agent.email.mock.calls.length]).toEqual([["Sent"], 1]);
      const { body } = await server().operator.get(`/runs/${await runIdOf(server(), agent.options)}`);
      expect(body.tools).toMatchObject([
        { effect: "financial", input_schema: { required: ["amount"] } },
        { effect: "write" },
      ]);
    });

    it("hears a rejection in the operator's words, and is refused the same call with no second escalation", async () => {
      const agent = await shop([refund100, [["c2", "refund", { amount: 100 }]], [["c3", "refund", { amount: 2 }]]]);
      const ended = runAgent(agent);
      await decide(agent, "reject", { note: "Offer a voucher." });
      expect(await escalationsOf(server(), agent.options)).toMatchObject([{ step_id: "c3" }]);
      await decide(agent, "reject");
      await ended;
      const refused = expect.stringMatching(/A person rejected this call.*Offer a voucher\./);
      expect(agent.model.results()).toEqual([refused, refused, expect.stringContaining("A person rejected this call")]);
      expect(agent.refund).not.toHaveBeenCalled();
    });

    it("runs edited arguments once, tells the model, and asks again about the original", async () => {
      const agent = await shop([refund100, [["c2", "refund", { amount: 100 }]]]);
      const ended = runAgent(agent);
      await edit(agent, "refund", { amount: 40 });
      await eventually(() => expect(agent.refund).toHaveBeenCalled());
      await decide(agent, "reject");
      await ended;
      const told = /"refunded":\{"amount":40\}.*changed your call refund .*100.* to refund .*40/s;
      expect(agent.model.results()[0]).toMatch(told);
      await runAgent(agent);
      expect(agent.model.results()[0]).toMatch(told);
      expect(argsOf(agent.refund)).toEqual([{ amount: 40 }]);
    });

    it("runs the tool that a person put in the call's place, and passes their guidance on", async () => {
      const agent = await shop([refund100]);
      const ended = runAgent(agent);
      const [{ run_id }] = await escalationsOf(server(), agent.options);
      await override(server(), run_id, { operations: [{ operation: "GUIDE", text: "Apologise first" }] });
      await edit(agent, "email", {});
      await ended;
      expect(agent.model.results()[0]).toMatch(/Sent.*What ran in its place: email.*Apologise first/s);
      expect([agent.refund.mock.calls.length, agent.email.mock.calls.length]).toEqual([0, 1]);
    });

    it("has a tool's error recorded as a failure, and hears it", async () => {
      const agent = await shop([[["c1", "email", {}]]]);
      agent.email.mockRejectedValue(new Error("No such mailbox"));
      await runAgent(agent);
      expect(agent.model.results()[0]).toContain("No such mailbox");
      const { body } = await server().operator.get(`/runs/${await runIdOf(server(), agent.options)}`);
      expect(body.steps).toMatchObject([{ status: "failed", error: { message: "No such mailbox" } }]);
    });

    it("gets a person's output in place of one that the check held", async () => {
      const agent = await shop([[["c1", "email", {}]]]);
      agent.email.mockReturnValue({ content: [{ type: "text", text: '{"success":false,"error_code":"SQL_ERROR"}' }] });
      const ended = runAgent(agent);
      expect(await escalationsOf(server(), agent.options)).toMatchObject([{ reason: "PARTIAL_FAILURE" }]);
      await decide(agent, "provide_output", { output: "Sent by hand" });
      await ended;
      expect(agent.model.results()[0]).toMatch(/^Sent by hand/);
    });

    it("needs two approvals for two calls under one id", async () => {
      const agent = await shop([[["Bash_0", "refund", { amount: 1 }]], [["Bash_0", "refund", { amount: 2 }]]]);
      const ended = runAgent(agent);
      await decide(agent, "approve");
      await eventually(() => expect(agent.refund).toHaveBeenCalled());
      await decide(agent, "approve");
      await ended;
      expect(argsOf(agent.refund)).toEqual([{ amount: 1 }, { amount: 2 }]);
    });

    it("has parallel calls of one tool decided one by one", async () => {
      const agent = await shop([["a", "b", "c"].map((id, amount) => [id, "refund", { amount }])]);
      const ended = runAgent(agent);
      const [a, , c = a] = await escalationsOf(server(), agent.options, 3);
      await resolve(server(), c, "approve");
      await resolve(server(), a, "reject");
      await eventually(() => expect(argsOf(agent.refund)).toEqual([{ amount: 2 }]));
      expect(await escalationsOf(server(), agent.options)).toMatchObject([{ step_id: "b" }]);
      await decide(agent, "approve");
      await ended;
      expect(argsOf(agent.refund)).toEqual([{ amount: 2 }, { amount: 1 }]);
    });

    it("runs nothing while Signalbox cannot be reached, and says why", async () => {
      const proxy = await startProxy(server().url, ({ route }) => (route === "calls" ? { status: 503 } : undefined));
      const signalbox = clientOf(server(), { url: proxy.url });
      const agent = await shop([[["c1", "email", {}]]], { signalbox, timeoutMs: 300 });
      const said = await runAgent(agent).then(() => agent.model.results()[0], String);
      expect(said).toContain(`Cannot reach Signalbox at ${proxy.url}`);
      expect(agent.email).not.toHaveBeenCalled();
    });

    it("tells apart two sub-agents of one name that make the same call", async () => {
      const agent = await shop(
        [
          [
            ["ask1", "first", { input: "Pay" }],
            ["ask2", "second", { input: "Pay" }],
          ],
        ],
        { pause: true },
      );
      const subAgents = {
        first: await startToolCallingModel(refund100),
        second: await startToolCallingModel(refund100),
      };
      // A framework that cannot pause a sub-agent waits in the process.
      const paused = runAgent({ ...agent, subAgents });
      const [one, other = one] = await escalationsOf(server(), agent.options, 2);
      const ended = paused.then((saved) => saved && runAgent({ ...agent, subAgents }, saved));
      await resolve(server(), other, "approve");
      await eventually(() => expect(agent.refund).toHaveBeenCalled());
      await resolve(server(), one, "reject");
      const saved = await ended;
      if (saved) await runAgent({ ...agent, subAgents }, saved);
      const heard = Object.values(subAgents).flatMap((model) => model.results());
      expect(heard.map((text) => text.includes("refunded")).toSorted()).toEqual([false, true]);
      expect(agent.refund).toHaveBeenCalledOnce();
    });
  });

  describe("an agent that pauses", () => {
    it("is resumed by a new process after a restart of the server, and repeats nothing", async () => {
      const agent = await shop([[["c0", "email", {}], ...refund100]], { pause: true });
      const saved = await runAgent(agent);
      expect([agent.email.mock.calls.length, agent.refund.mock.calls.length]).toEqual([1, 0]);
      await server().restart();
      await decide(agent, "approve");
      expect(await runAgent(agent, saved)).toBeUndefined();
      // As if that process had died before it saved its progress.
      await runAgent(agent, saved);
      expect(agent.model.results()).toEqual(["Sent", '{"refunded":{"amount":100}}']);
      expect([agent.email.mock.calls.length, agent.refund.mock.calls.length]).toEqual([1, 1]);
      const { body } = await server().operator.get(`/runs/${await runIdOf(server(), agent.options)}/context`);
      expect(body.data).toMatchObject([{ messages: [{ role: "user", content: PROMPT }] }]);
    });

    it("hears guidance once, however often it is restarted", async () => {
      const agent = await shop([refund100, [["c2", "refund", { amount: 2 }]]], { pause: true });
      let saved = await runAgent(agent);
      const runId = await runIdOf(server(), agent.options);
      await override(server(), runId, { operations: [{ operation: "GUIDE", text: 'Say "sorry"' }] });
      for (const note of ["Too much.", "Too little."]) {
        await decide(agent, "reject", { note });
        saved = await runAgent(agent, saved);
      }
      expect(
        agent.model
          .results()
          .join()
          .match(/sorry|Too \w+/g),
      ).toEqual(["Too much", "sorry", "Too little"]);
    });

    it("runs a call whose schema transforms it once, after approval", async () => {
      // The OpenAI Agents SDK takes no transform of Zod 4.
      const schema = z3.object({ count: z3.string().transform(Number) }) as never;
      const agent = await shop([[["c1", "refund", { count: "3" }]]], { pause: true }, schema);
      const saved = await runAgent(agent);
      const { body } = await server().operator.get(`/runs/${await runIdOf(server(), agent.options)}`);
      expect(Number(body.steps[0].args.count)).toBe(3);
      await decide(agent, "approve");
      await runAgent(agent, saved);
      expect(argsOf(agent.refund)).toEqual([{ count: 3 }]);
    });
  });
}
