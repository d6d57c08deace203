import { decode, encode } from "./json";
import type { Fault, Tool } from "./types";

/** The catalog with more tools. One that it has already keeps the fields that the newcomer leaves out. */
export function catalogWith(catalog: readonly Tool[], tools: readonly Tool[]): Tool[] {
  const byName = new Map(catalog.map((tool) => [tool.name, tool]));
  for (const tool of decode<Tool[]>(encode(tools))) {
    const earlier = byName.get(tool.name);
    // Whether a tool is idempotent follows from its effect, unless it says.
    if (earlier?.idempotent && tool.effect && tool.effect !== "read") tool.idempotent ??= false;
    byName.set(tool.name, { ...earlier, ...tool });
  }
  return [...byName.values()];
}

/** Puts back each field that the server would not let an agent weaken. */
export function withoutWeakening(wanted: readonly Tool[], present: readonly Tool[], faults: Fault[]): Tool[] {
  const refused = new Set(faults.filter(({ code }) => code === "tool_weakened").map(({ path }) => path));
  return wanted.map((tool, index) => {
    const before = Object.entries(present.find(({ name }) => name === tool.name) ?? {});
    return { ...tool, ...Object.fromEntries(before.filter(([field]) => refused.has(`/tools/${index}/${field}`))) };
  });
}
