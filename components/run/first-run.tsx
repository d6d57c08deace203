import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { useIsAdmin } from "../admin/use-is-admin";
import { Empty } from "../ui/empty";
import { Link } from "../ui/link";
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
  const isAdmin = useIsAdmin();
  const commands = `export SIGNALBOX_URL=${location.origin}
export SIGNALBOX_KEY=$(node bin/signalbox.js agent add mine)
node agent.mjs`;
  return (
    <Empty icon={Bot} title="Connect your first agent">
      <p>An agent asks Signalbox before each step. This one has a single step, which will wait in the queue for you.</p>
      <Snippet label="1. Save this as agent.mjs in the Signalbox folder">{AGENT}</Snippet>
      <Snippet label="2. Give it a key, and run it">{commands}</Snippet>
      {isAdmin && (
        <p>
          Already have one?{" "}
          <Link href="/admin/agents" className="link">
            Make its key, and see the lines for its framework
          </Link>
          .
        </p>
      )}
    </Empty>
  );
}
