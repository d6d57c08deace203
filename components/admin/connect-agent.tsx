import clsx from "clsx";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { Snippet } from "../ui/snippet";
import { Group } from "./group";

interface Way {
  label: string;
  about: string;
  /** Under docs/integrations. */
  page: string;
  code: string;
}

function wrapping(entry: string, tools: string): string {
  return `import { Supervisor } from "signalbox/sdk/${entry}";

const supervisor = new Supervisor();
const tools = supervisor.wrap(${tools}, {
  get_order: { effect: "read" },
  refund: { effect: "financial", requires_approval: true },
});
// Run the agent with these tools, as before. Then:
await supervisor.finish();`;
}

const PYTHON = `from signalbox import Signalbox, tool

@tool(effect="financial", requires_approval=True)
def refund(order_id: int) -> str:
    return f"Refunded order {order_id}"

with Signalbox().open_run("Refund order 1042", tools=[refund]):
    print(refund(1042))`;

function waysToConnect(url: string, key: string): Way[] {
  const about = "With SIGNALBOX_URL and SIGNALBOX_KEY in the agent’s environment";
  return [
    { label: "LangChain", about, page: "langchain", code: wrapping("langchain", "[getOrder, refund]") },
    { label: "OpenAI Agents", about, page: "openai-agents", code: wrapping("openai-agents", "[getOrder, refund]") },
    { label: "AI SDK", about, page: "ai-sdk", code: wrapping("ai-sdk", "{ get_order, refund }") },
    { label: "Python", about, page: "python", code: PYTHON },
    {
      label: "MCP",
      about: "In the client’s settings, with your server’s command after --",
      page: "mcp",
      code: `{
  "mcpServers": {
    "files": {
      "command": "signalbox",
      "args": ["mcp", "--ask-writes", "--", "mcp-server-filesystem", "."],
      "env": { "SIGNALBOX_URL": "${url}", "SIGNALBOX_KEY": "${key}" }
    }
  }
}`,
    },
    {
      label: "OpenTelemetry",
      about: "Traces are checked afterwards, so no call is held",
      page: "opentelemetry",
      code: `export OTEL_EXPORTER_OTLP_ENDPOINT=${url}\nexport OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20${key}"`,
    },
  ];
}

export function ConnectAgent({ agentKey }: { agentKey: string }): ReactNode {
  const ways = waysToConnect(location.origin, agentKey);
  return (
    <Group title="Connect an agent" about="Its tools stay as they are. Signalbox stands between the model and them.">
      <Tabs.Root defaultValue={ways[0]?.page} className="space-y-3">
        <Tabs.List aria-label="Framework" className="flex flex-wrap gap-1">
          {ways.map(({ label, page }) => (
            <Tabs.Trigger
              key={page}
              value={page}
              className={clsx(
                "h-8 rounded-md px-2.5 font-medium text-muted hover:text-ink pointer-coarse:h-10",
                "aria-selected:bg-subtle aria-selected:text-ink",
              )}
            >
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {ways.map(({ about, page, code }) => (
          <Tabs.Content key={page} value={page} className="space-y-2 rounded-lg">
            <Snippet label={about}>{code}</Snippet>
            <p className="text-xs text-muted">
              In the Signalbox folder, <code>docs/install.md</code> says how to install it, and{" "}
              <code>docs/integrations/{page}.md</code> has the rest.
            </p>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Group>
  );
}
