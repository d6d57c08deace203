// A data pipeline whose export succeeds with nothing in it: it asks for sales that are "sent", and the shop calls them
// "shipped". Signalbox holds the export before the load empties the warehouse. Say "set status to shipped in export".
import { type Plan, Signalbox } from "signalbox/sdk";
import { runAgent } from "./shop/agent-process";
import { externalId, folder, withLedger } from "./shop/files";
import { pipelineFunctions, pipelineTools, seedSales } from "./shop/pipeline-tools";

const plan: Plan = {
  goal: "Load the completed sales into the warehouse, and publish the revenue",
  external_id: externalId("pipeline"),
  labels: { team: "data" },
  tools: pipelineTools,
  steps: [
    { id: "count", title: "Count the sales by status", tool: "count_sales" },
    { id: "export", title: "Export the sales", tool: "export_sales", args: { status: "sent" }, depends_on: ["count"] },
    {
      id: "load",
      title: "Load them into the warehouse",
      tool: "load_table",
      args: { file: { $from: "export", path: "/file" }, table: "sales" },
    },
    {
      id: "publish",
      title: "Publish the revenue",
      tool: "publish_revenue",
      args: { table: { $from: "load", path: "/table" } },
    },
  ],
};

await runAgent(async (signal) => {
  await seedSales();
  const run = await new Signalbox().planRun(plan, withLedger("pipeline", pipelineFunctions), { signal });
  console.log(`Pipeline: run ${run.id}, files in ${folder}`);
  await run.execute({ onGuidance: ({ text }) => console.log(`Pipeline: ${text}`) });
  console.log("Pipeline: finished. See revenue.md");
});
