import { catalogWith } from "../catalog";
import type { Tool } from "../types";
import { sameJson } from "./arguments";
import type { ToolSettings } from "./types";

/** Every tool that one supervisor has wrapped, for its main agent and its sub-agents. */
export class Toolbox {
  /** A new list after each change. */
  catalog: readonly Tool[] = [];
  readonly #leases = new Map<string, number>();

  add(tools: readonly Tool[], settings: Readonly<Record<string, ToolSettings | undefined>>): void {
    const names = tools.map(({ name }) => name);
    // A misspelt name would leave its tool without the approval that was meant for it.
    const stray = Object.keys(settings).find((name) => !names.includes(name));
    if (stray !== undefined) {
      throw new TypeError(`"${stray}" has settings, but is not among the tools to supervise: ${names.join(", ")}.`);
    }
    const declared = tools.map((tool) => {
      const { lease_s, ...stated } = (Object.hasOwn(settings, tool.name) && settings[tool.name]) || {};
      if (lease_s !== undefined) this.#leases.set(tool.name, lease_s);
      // Two agents may each have a tool of this name. Neither schema then speaks for both.
      const namesakes = [...this.catalog, ...tools].filter((other) => other !== tool && other.name === tool.name);
      const differs = namesakes.some(({ input_schema }) => !sameJson(input_schema, tool.input_schema));
      return { ...tool, ...(differs && { input_schema: {} }), ...stated };
    });
    const catalog = catalogWith(this.catalog, declared);
    if (!sameJson(catalog, this.catalog)) this.catalog = catalog;
  }

  leaseOf(name: string): number | undefined {
    return this.#leases.get(name);
  }
}
