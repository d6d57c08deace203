import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../ui/empty";
import { Snippet } from "../ui/snippet";

const AGENT = `import { Signalbox } from "signalbox/sdk";

const plan = {
  goal: "Greet the world",
  tools: [{ name: "greet" }],
  steps: [{ id: "hello", tool: "greet", requires_approval: true }],
};
const functions = { greet: () => console.log("Hello") };
const run = await new Signalbox().planRun(plan, functions);
await run.execute();`;

export function FirstRun(): ReactNode {
  const commands = `export SIGNALBOX_URL=${location.origin}
export SIGNALBOX_KEY=$(node bin/signalbox.js agent add mine)
node agent.mjs`;
  return (
    <Empty icon={Bot} title="Connect your first agent">
      <p>An agent asks Signalbox before each step. This one has a single step, which will wait in the queue for you.</p>
      <Snippet label="1. Save this as agent.mjs in the Signalbox folder">{AGENT}</Snippet>
      <Snippet label="2. Give it a key, and run it">{commands}</Snippet>
    </Empty>
  );
}
