import type { ImportAnswer, ImportLine, ImportProgress } from "../../contract/imports";
import { tooManySteps } from "../../core/plan/validate";
import { Refusal } from "../../core/refusal";
import { readTraces } from "../../traces/read-traces";
import { currentPolicy } from "../access/policy";
import { streamResponse } from "../http/responses";
import type { Context } from "../http/route";
import type { Upload } from "../http/upload";
import { storeTrace } from "./store-trace";

const MOST_DAMAGE_NAMED = 1000;
const REPORT_EVERY_MS = 200;

/** Each run commits by itself, under an id made from the file, so sending a file again adds only what is missing. */
export async function importTraces(context: Context, upload: Upload): Promise<ImportAnswer> {
  const reading = readAndStore(context, upload);
  for (;;) {
    const step = await reading.next();
    if (step.done) return step.value;
  }
}

/** A file in no known form is still refused with a status, since the answer starts only once something was read. */
export async function importWithProgress(context: Context, upload: Upload): Promise<Response> {
  const reading = readAndStore(context, upload);
  let step = await reading.next();
  async function* lines(): AsyncGenerator<string> {
    const line = (value: ImportLine): string => `${JSON.stringify(value)}\n`;
    try {
      for (let reported = 0; !step.done; step = await reading.next()) {
        if (Date.now() - reported < REPORT_EVERY_MS) continue;
        reported = Date.now();
        yield line({ progress: step.value });
      }
      yield line({ result: step.value });
    } catch (error) {
      if (!(error instanceof Refusal) && !context.signal.aborted) context.log.error({ err: error }, "An import failed");
      const cause = error instanceof Refusal ? error.message : "The import was cut short.";
      yield line({ problem: `${cause} The runs read so far are kept, and sending the file again adds the others.` });
    } finally {
      await upload.file.close();
    }
  }
  return streamResponse(lines(), { "content-type": "application/jsonl" }, 201);
}

async function* readAndStore(context: Context, upload: Upload): AsyncGenerator<ImportProgress, ImportAnswer> {
  const { database, settings, signal } = context;
  const { steps: mostSteps, nesting } = settings.limits;
  const policy = await currentPolicy(database);
  const answer: ImportAnswer = { runs: [], damaged: [], damaged_count: 0 };
  const bytes = upload.file.createReadStream({ start: 0, autoClose: false });
  for await (const item of readTraces(bytes, { maxDepth: nesting })) {
    signal.throwIfAborted();
    if (item.kind === "run" && item.run.calls.length <= mostSteps) {
      const externalId = `import-${upload.sha256.slice(0, 32)}-${answer.runs.length + 1}`;
      answer.runs.push(await database.transaction((tx) => storeTrace(tx, context, policy, item.run, externalId)));
    } else if (++answer.damaged_count <= MOST_DAMAGE_NAMED) {
      const { line, message } =
        item.kind === "run" ? { line: item.run.line, message: tooManySteps(mostSteps, "").message } : item;
      answer.damaged.push({ line, message });
    }
    yield { bytes_read: bytes.bytesRead, bytes: upload.size, runs: answer.runs.length };
  }
  return answer;
}
