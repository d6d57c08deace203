import { tool as langChainTool } from "@langchain/core/tools";
import { tool as agentsTool, invokeFunctionTool, RunContext } from "@openai/agents";
import { tool as aiTool } from "ai";
import { z } from "zod";
import { Supervisor as AiSupervisor } from "../sdk/ai-sdk";
import { Signalbox } from "../sdk/index";
import { Supervisor as LangChainSupervisor } from "../sdk/langchain";
import { Supervisor as AgentsSupervisor } from "../sdk/openai-agents";
import { startBuiltServer } from "./built-server";
import { spread, type Figure } from "./measure";

/** Enough for the compiler to have optimised the server, as it will have in use. */
const WARM_UPS = 1000;
const ROUNDS = 300;
const TARGET_MS = 15;

const name = "save_note";
const schema = z.object({ order: z.number(), note: z.string() });
const argsOf = (order: number): z.infer<typeof schema> => ({ order, note: "The customer was told." });
const execute = ({ order }: { order: number }): object => ({ order, saved: true });

/** Makes the nth call of one tool as its framework would. */
type Caller = (round: number) => Promise<unknown>;

/** What a wrapper adds to an ungated call of a write: the wrapped tool's time, less the bare tool's. */
export async function benchWrapper(): Promise<Figure[]> {
  const postgresUrl = process.env.TEST_DATABASE_URL;
  if (!postgresUrl) {
    console.error("Skipped the wrappers' latency, which is measured on PostgreSQL: there is none.");
    return [];
  }
  process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = "false";
  const server = await startBuiltServer(postgresUrl);
  try {
    const signalbox = new Signalbox({ url: server.url, key: server.agentKey });
    const figures: Figure[] = [];
    for (const [framework, callers] of Object.entries({
      LangChain: langChain,
      "OpenAI Agents": agents,
      "AI SDK": aiSdk,
    })) {
      figures.push(...spread(`The ${framework} wrapper adds to a call`, await added(callers(signalbox)), TARGET_MS));
    }
    return figures;
  } finally {
    await server.stop();
  }
}

async function added([bare, wrapped]: Caller[]): Promise<number[]> {
  const time = async (call: Caller | undefined, round: number): Promise<number> => {
    const started = performance.now();
    const result = await call?.(round);
    const took = performance.now() - started;
    if (!JSON.stringify(result).includes("saved")) throw new Error(`The tool did not run: ${JSON.stringify(result)}`);
    return took;
  };
  const samples: number[] = [];
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    samples.push((await time(wrapped, round)) - (await time(bare, round)));
  }
  return samples.slice(WARM_UPS);
}

function langChain(signalbox: Signalbox): Caller[] {
  const bare = langChainTool(execute, { name, schema });
  return [bare, ...new LangChainSupervisor({ signalbox }).wrap([bare])].map(
    (tool) => (round) => tool.invoke({ type: "tool_call", id: `call_${round}`, name, args: argsOf(round) }),
  );
}

function agents(signalbox: Signalbox): Caller[] {
  const bare = agentsTool({ name, description: "", parameters: schema, execute });
  const runContext = new RunContext();
  const tools = [bare, ...new AgentsSupervisor({ signalbox }).wrap([bare])].filter((tool) => tool.type === "function");
  return tools.map((tool) => (round) => {
    const input = JSON.stringify(argsOf(round));
    const toolCall = { type: "function_call", callId: `call_${round}`, name, arguments: input } as const;
    return invokeFunctionTool({ tool: tool as typeof bare, runContext, input, details: { toolCall } });
  });
}

function aiSdk(signalbox: Signalbox): Caller[] {
  const bare = aiTool({ inputSchema: schema, execute });
  return [bare, new AiSupervisor({ signalbox }).wrap({ [name]: bare })[name]].map(
    (tool) => async (round) => tool.execute?.(argsOf(round), { toolCallId: `call_${round}`, messages: [] }),
  );
}
