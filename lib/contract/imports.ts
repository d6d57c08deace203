import { z } from "zod";
import { checkReportSchema } from "../core/check/report";

export const importAnswerSchema = z.object({
  runs: z.array(
    z.object({
      id: z.string(),
      goal: z.string().meta({ description: "Its first 200 characters" }),
      calls: z.int(),
      check_status: checkReportSchema.shape.overall_status,
    }),
  ),
  damaged: z.array(z.object({ line: z.int(), message: z.string() })).meta({ description: "The first 1,000" }),
  damaged_count: z.int(),
});
export type ImportAnswer = z.infer<typeof importAnswerSchema>;

export const importQuery = z.object({
  progress: z
    .stringbool()
    .default(false)
    .meta({ description: "Answer in JSON Lines: `{progress}` while the file is read, then `{result}` or `{problem}`" }),
});

export interface ImportProgress {
  bytes_read: number;
  bytes: number;
  runs: number;
}

/** A line of the answer with `progress=true`. */
export type ImportLine = { progress: ImportProgress } | { result: ImportAnswer } | { problem: string };
