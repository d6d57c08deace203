import { DeadEndError, type Tool, type ToolFunctions } from "signalbox/sdk";
import type { Snapshot } from "./archives";
import { write } from "./files";
import { post } from "./http";
import { objectOf } from "./schema";

const text = { type: "string" };

function lookUp(name: string, description: string, properties: Record<string, object>): Tool {
  return { name, description, effect: "read", input_schema: objectOf(properties) };
}

export const researchTools: Tool[] = [
  lookUp("search_register", "Find an article's safety certificate", { sku: text }),
  lookUp("fetch_report", "Read the test report behind a certificate", { certificate: text }),
  lookUp("list_snapshots", "List the web archive's copies of a test report", { certificate: text }),
  lookUp("read_snapshot", "Read the first copy taken since a date", { snapshots: { type: "array" }, since: text }),
  lookUp("fetch_datasheet", "Read the maker's data sheet", { sku: text }),
  {
    name: "write_answer",
    description: "Write the finding down, with its source",
    idempotent: true,
    input_schema: objectOf({ finding: text, source: text }),
  },
];

export function researchFunctions(archivesUrl: string): ToolFunctions {
  return {
    search_register: (query: object, context) => post(`${archivesUrl}/register/search`, query, context),
    fetch_report: (query: object, context) => post(`${archivesUrl}/register/reports`, query, context),
    list_snapshots: (query: object, context) => post(`${archivesUrl}/archive/snapshots`, query, context),
    fetch_datasheet: (query: object, context) => post(`${archivesUrl}/maker/datasheets`, query, context),

    read_snapshot({ snapshots, since }: { snapshots: Snapshot[]; since: string }, context) {
      const snapshot = snapshots.find(({ taken }) => taken >= since);
      if (!snapshot) throw new DeadEndError(`Every copy in the archive is older than the certificate of ${since}`);
      return post(`${archivesUrl}/archive/copies`, { snapshot: snapshot.id }, context);
    },

    async write_answer({ finding, source }: { finding: string; source: string }) {
      await write("research.md", `${finding}\n\nSource: ${source}\n`);
      return { file: "research.md" };
    },
  };
}
