import { createReadStream, existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { CheckedStep } from "../lib/core/check/checked-step";
import { checkedRunOf } from "../lib/core/trace/checked-run";
import { readTraces } from "../lib/traces/read-traces";

const labelSchema = z.object({
  file: z.string(),
  run: z.int(),
  call: z.int(),
  label: z.enum(["ok", "failed", "unclear"]),
  kind: z.string(),
});
type Label = z.infer<typeof labelSchema>;

export interface LabelledCall extends Pick<Label, "file" | "run" | "call"> {
  step: CheckedStep;
  /** Undefined for a call that nobody labelled, which says nothing of its health. */
  truth: Pick<Label, "label" | "kind"> | undefined;
}

export function placeOf({ file, run, call }: Pick<Label, "file" | "run" | "call">): string {
  return `${file} run ${run} call ${call}`;
}

/** Every call of every file that the folder's labels name. */
export async function readLabelledCalls(folder: string): Promise<LabelledCall[]> {
  const labels = await readLabels(join(folder, "labels.jsonl"));
  const unmatched = new Map(labels.map((label) => [placeOf(label), label]));
  const calls: LabelledCall[] = [];
  for (const file of new Set(labels.map((label) => label.file))) {
    let run = 0;
    for await (const item of readTraces(createReadStream(join(folder, file)))) {
      // Labels go by position, so after a lost run they would all name the wrong calls.
      if (item.kind === "damaged") throw new Error(`${file}, line ${item.line}: ${item.message}`);
      for (const [call, step] of checkedRunOf(item.run).steps.entries()) {
        const place = placeOf({ file, run, call });
        calls.push({ file, run, call, step, truth: unmatched.get(place) });
        unmatched.delete(place);
      }
      run++;
    }
  }
  const [stray] = unmatched.keys();
  if (stray) throw new Error(`A label names ${stray}, and there is no such call.`);
  return calls;
}

async function readLabels(path: string): Promise<Label[]> {
  if (!existsSync(path)) {
    throw new Error(
      `There is no ${path}. The labelled traces are not part of this repository: ` +
        'name their folder, as in "npm run eval -- checks FOLDER". docs/checks.md describes its layout.',
    );
  }
  const lines = (await readFile(path, "utf8")).split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [labelSchema.parse(JSON.parse(line))];
    } catch (error) {
      const problem = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      throw new Error(`${path}, line ${index + 1}: ${problem}`, { cause: error });
    }
  });
}
