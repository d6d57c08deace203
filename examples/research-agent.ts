// An agent whose plan has other ways to its goal: it finds out how hot a drink the shop's flask may hold.
//
//   source ─┬─ register: search ─ copy ─┬─ published: report             The report is gone. Signalbox backs out.
//           │                           └─ archived: snapshots, snapshot  The copies are too old, says the agent.
//           └─ maker: datasheet                                           One backtrack is allowed, so approve this.
import { type Plan, Signalbox } from "signalbox/sdk";
import { runAgent } from "./shop/agent-process";
import { startArchives } from "./shop/archives";
import { externalId, folder, withLedger } from "./shop/files";
import { researchFunctions, researchTools } from "./shop/research-tools";

const sku = "FLASK-1L";
const certificate = { $from: "search", path: "/certificate" };
const fromWhicheverWorked = (path: string): object => ({ $from: ["report", "snapshot", "datasheet"], path });

const plan: Plan = {
  goal: `Find out how hot a drink the ${sku} may hold`,
  external_id: externalId("research"),
  constraints: ["Use nothing that is older than the article's certificate"],
  labels: { team: "product" },
  max_backtracks: 1,
  tools: researchTools,
  steps: [
    { id: "source", title: "Choose a source", branches: ["register", "maker"] },
    { id: "search", branch: "register", title: "Find the certificate", tool: "search_register", args: { sku } },
    {
      id: "copy",
      branch: "register",
      title: "Choose a copy of the report",
      branches: ["published", "archived"],
      depends_on: ["search"],
    },
    { id: "report", branch: "published", title: "Read the report", tool: "fetch_report", args: { certificate } },
    {
      id: "snapshots",
      branch: "archived",
      title: "List the archived copies",
      tool: "list_snapshots",
      args: { certificate },
    },
    {
      id: "snapshot",
      branch: "archived",
      title: "Read an archived copy",
      tool: "read_snapshot",
      args: { snapshots: { $from: "snapshots", path: "/snapshots" }, since: { $from: "search", path: "/issued" } },
    },
    { id: "datasheet", branch: "maker", title: "Read the data sheet", tool: "fetch_datasheet", args: { sku } },
    {
      id: "answer",
      title: "Write the answer",
      tool: "write_answer",
      args: { finding: fromWhicheverWorked("/finding"), source: fromWhicheverWorked("/source") },
    },
  ],
};

await runAgent(async (signal) => {
  const functions = withLedger("research", researchFunctions(await startArchives()));
  const run = await new Signalbox().planRun(plan, functions, { signal });
  console.log(`Research: run ${run.id}, files in ${folder}`);
  await run.execute({ onGuidance: ({ text }) => console.log(`Research: ${text}`) });
  console.log("Research: finished. See research.md");
});
