import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it } from "vitest";
import type { EscalationView } from "../lib/contract/escalations";
import { bundle, serverForFile, startProcess, tempFolder } from "../sdk/testing/agent";
import { escalationOf, eventually, modify, openEscalations, override, resolve } from "../sdk/testing/people";
import { ok } from "../test/support/api-kit";

const server = serverForFile();

afterEach(async () => {
  for (const { run_id } of await openEscalations(server())) await server().operator.post(`/runs/${run_id}/abort`);
});

const buildExamples = () =>
  bundle(
    ["refund-agent", "inventory-agent", "research-agent", "pipeline-agent", "shipping-agent", "demo"].map((name) =>
      join(import.meta.dirname, `${name}.ts`),
    ),
  );

async function startAgent(name: string, folder: string) {
  const agent = startProcess(server(), [join(await buildExamples(), `${name}.mjs`)], folder);
  const runId = await eventually(() => /run (\S+), files/.exec(agent.output())?.[1] ?? expect.fail(agent.output()));
  return { ...agent, runId };
}

const read = (folder: string, file: string) => readFileSync(join(folder, file), "utf8");
const records = (folder: string, file: string) =>
  read(folder, file)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("the refund agent", () => {
  it("spends its retries, is redirected in a sentence, and repeats nothing", async () => {
    const folder = tempFolder();
    const agent = await startAgent("refund-agent", folder);
    const escalation = await escalationOf(server(), agent.runId);
    expect(escalation).toMatchObject({ step_id: "refund", reason: "RETRY_BUDGET_EXHAUSTED" });

    const patch = await override(server(), agent.runId, {
      step_id: "refund",
      instruction: "use wire_transfer instead",
    });
    expect(patch.risk).toBe("high");
    expect(await agent.exited, agent.output()).toBe(0);

    expect(records(folder, "calls.jsonl").map(({ tool }) => tool)).toEqual([
      ...["get_order", "restock_item", "card_refund", "card_refund", "card_refund"],
      ...["wire_transfer", "record_refund", "send_email"],
    ]);
    const payments = records(folder, "payments.jsonl");
    expect(payments).toMatchObject([{ receipt: { method: "wire", amount: 89.9 } }]);
    expect(read(folder, "outbox/refund-1042.eml")).toContain(payments[0].receipt.reference);
  });
});

describe("the inventory agent", () => {
  const ordered = (folder: string) =>
    records(folder, "purchase-orders.jsonl").map(({ sku, quantity }) => `${quantity} ${sku}`);

  it("follows an answer, an edit and guidance", async () => {
    const folder = tempFolder();
    const agent = await startAgent("inventory-agent", folder);
    await resolve(server(), await escalationOf(server(), agent.runId), "answer", { answer: true });
    await escalationOf(server(), agent.runId, "order-TENT-2P");
    await override(server(), agent.runId, { operations: [{ operation: "GUIDE", text: "No more SOCKS-M" }] });
    const edited = { id: "order-TENT-2P", tool: "place_order", args: { sku: "TENT-2P", quantity: 3 } };
    await override(server(), agent.runId, modify(edited));
    expect(await agent.exited, agent.output()).toBe(0);

    expect(ordered(folder)).toEqual(["24 FLASK-1L", "10 STOVE-2", "3 TENT-2P"]);
    expect(read(folder, "restocking.md")).toContain("TENT-2P: ordered 3, as a person changed it from 14.");
    expect(read(folder, "restocking.md")).toContain("SOCKS-M: left out, as told");
  });

  it("takes no for an answer, and orders nothing twice after a restart", async () => {
    const folder = tempFolder();
    const first = await startAgent("inventory-agent", folder);
    await resolve(server(), await escalationOf(server(), first.runId), "answer", { answer: false });
    const approval = await escalationOf(server(), first.runId, "order-TENT-2P");
    first.kill("SIGTERM");
    expect(await first.exited, first.output()).toBe(0);

    const second = await startAgent("inventory-agent", folder);
    await resolve(server(), approval, "reject", { note: "Not before spring." });
    expect(await second.exited, second.output()).toBe(0);
    expect(ordered(folder)).toEqual(["24 FLASK-1L", "50 SOCKS-M"]);
    expect(read(folder, "restocking.md")).toMatch(/TENT-2P: not ordered.*Not before spring/);
  });
});

describe("the research agent", () => {
  it("backs out of one dead end by itself, and out of the next with a person's approval", async () => {
    const folder = tempFolder();
    const agent = await startAgent("research-agent", folder);
    const escalation = await escalationOf(server(), agent.runId);
    expect(escalation).toMatchObject({ step_id: "snapshot", reason: "DEAD_END", needs_reviewer: false });
    expect(escalation.report.review_rationale).toContain("the budget of 1 backtrack is spent");

    await resolve(server(), escalation, "approve");
    expect(await agent.exited, agent.output()).toBe(0);
    expect((await server().operator.get(`/runs/${agent.runId}`)).body.backtracks).toMatchObject([
      { trigger: "failure", alternative_branch_id: "archived", require_human_approval: false, outcome: "failed" },
      { trigger: "agent", alternative_branch_id: "maker", require_human_approval: true, outcome: "succeeded" },
    ]);
    const steps = records(folder, "calls.jsonl").map(({ step_id }) => step_id);
    expect(steps).toEqual(["search", "report", "snapshots", "snapshot", "datasheet", "answer"]);
    expect(read(folder, "research.md")).toContain("Source: the maker's data sheet");
  });
});

describe("the pipeline agent", () => {
  it("has its empty export held before the load, and is mended in a sentence", async () => {
    const folder = tempFolder();
    const steps = () => records(folder, "calls.jsonl").map(({ step_id }) => step_id);
    const agent = await startAgent("pipeline-agent", folder);
    const escalation = await escalationOf(server(), agent.runId);
    expect(escalation).toMatchObject({ step_id: "export", reason: "PARTIAL_FAILURE" });
    expect(escalation.report.steps).toMatchObject([{ downstream_impact: ["load", "publish"] }]);
    expect(read(folder, "exports/sales.jsonl")).toBe("");
    expect(steps()).toEqual(["count", "export"]);

    await override(server(), agent.runId, { instruction: "set status to shipped in export" });
    expect(await agent.exited, agent.output()).toBe(0);
    expect(steps()).toEqual(["count", "export", "export", "load", "publish"]);
    expect(read(folder, "revenue.md")).toBe("Revenue: 358 EUR from 3 sales\n");
  });
});

describe("the demo", () => {
  const keys = () => ({
    SIGNALBOX_REFUND_KEY: server().agent.token,
    SIGNALBOX_LOOP_KEY: server().otherAgent.token,
    SIGNALBOX_RESEARCH_KEY: server().agent.token,
    SIGNALBOX_PIPELINE_KEY: server().otherAgent.token,
    SIGNALBOX_SHIPPING_KEY: server().otherAgent.token,
  });
  const isShipping = ({ report }: EscalationView) => report.original_goal.startsWith("Ship");
  const fullQueue = () =>
    eventually(async () => {
      const queue = await openEscalations(server());
      expect(queue).toHaveLength(27);
      return queue.filter((item) => !isShipping(item));
    }, 90_000);

  /** Waits until so many parcels are stuck on this error, as one incident. */
  const incident = (error: string, size: number) =>
    eventually(async () => {
      const { data } = (await server().operator.get(`/incidents?q=${error}`)).body;
      expect(data).toMatchObject([{ count: size }]);
      return data[0];
    });

  async function clearShipping(error: string, size: number, action: string) {
    for (const wave of [size, 2]) {
      const { id, lead } = await incident(error, wave);
      const { data: precedents } = await ok(server().operator.get(`/escalations/${lead.id}/precedents`));
      expect(precedents).toMatchObject(wave === size ? [] : [{ times: size, outcomes: { succeeded: size } }]);
      if (action === "retry" || action === "skip") {
        const { done } = await ok(server().operator.post(`/incidents/${id}/resolve`, { action }));
        expect(done).toEqual(Array(wave).fill(expect.objectContaining({ awaiting_review: null })));
        continue;
      }
      const members = (await openEscalations(server())).filter(({ fingerprint }) => fingerprint === id);
      for (const { run_id } of members) await override(server(), run_id, { step_id: "book", instruction: action });
    }
  }

  it("fills a varied queue, and every run in it can be finished", async () => {
    const folder = tempFolder();
    const demo = startProcess(server(), [join(await buildExamples(), "demo.mjs")], folder, keys());
    const queue = await fullQueue();
    const item = (reason: string) => queue.find((found) => found.reason === reason) ?? expect.fail(`No ${reason}`);
    expect(queue[0]?.report.original_goal).toContain("order 1042");
    const say = (reason: string, instruction: string) =>
      override(server(), item(reason).run_id, { step_id: item(reason).step_id, instruction });

    await say("RETRY_BUDGET_EXHAUSTED", "use wire_transfer instead");
    await say("NON_RETRYABLE_ERROR", "set address to customer-1045@example.com in email");
    await say("PARTIAL_FAILURE", "set status to shipped in export");
    await resolve(server(), item("DEAD_END"), "approve");
    await resolve(server(), item("APPROVAL_REQUIRED"), "approve");
    await resolve(server(), item("OUTCOME_UNKNOWN"), "retry");
    await resolve(server(), item("AGENT_QUESTION"), "answer", { answer: true });
    await resolve(server(), await escalationOf(server(), item("AGENT_QUESTION").run_id), "approve");
    await clearShipping("offline", 10, "retry");
    await clearShipping("over the limit", 6, "use book_freight instead");
    await clearShipping("landline", 4, "skip");

    expect(await demo.exited, demo.output()).toBe(0);
    expect(demo.output().match(/: finished/g), demo.output()).toHaveLength(9);
    const booked = records(folder, "bookings.jsonl").filter(({ reference }) => /^(parcel|freight)/.test(reference));
    expect([booked.length, new Set(booked.map(({ order_id }) => order_id)).size]).toEqual([31, 31]);
    const paid = records(folder, "payments.jsonl").map(({ receipt }) => receipt.order_id);
    expect(paid.toSorted()).toEqual([1042, 1043, 1044, 1045, 1046]);
  });

  it("ends, with all its agents, when its parent is killed", async () => {
    const spawnDemo = "child_process.spawn(process.execPath, [process.argv[1]], { stdio: 'inherit' })";
    const demo = join(await buildExamples(), "demo.mjs");
    const parent = startProcess(server(), ["-e", spawnDemo, demo], tempFolder(), keys());
    await fullQueue();
    parent.kill("SIGKILL");
    await expect(parent.exited).resolves.toBeNull();
  });
});
