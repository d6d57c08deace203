import type { JsonObject } from "../../core/json";
import { assessPatch } from "../../core/patch/assess";
import type { PatchDraft } from "../../core/patch/draft";
import type { Patch } from "../../core/patch/patch";
import { summarise } from "../../core/patch/summary";
import type { Fault } from "../../core/refusal";
import type { Run } from "../../core/run/state";
import { clip } from "../../core/text";
import { askModel, type ModelCall } from "../model";
import type { Checked } from "../model/read-reply";
import { askedReplySchema, choicesForPatch } from "./asked-reply";
import { buildOperations } from "./build-operations";
import { replySchema, type Reply } from "./reply";
import { pinUndoSteps, undoFirst } from "./rewind";
import { viewForPatch } from "./view";

const LONGEST_TEXT = 1000;

/** Turns an override's words into operations that the validator accepts, or a question. `run` has all its steps. */
export async function draftPatchWithModel({
  run,
  patch,
  ...call
}: ModelCall & { run: Run; patch: Patch }): Promise<PatchDraft> {
  const answer = await askModel({
    ...call,
    prompt: "plan-patch",
    schema: replySchema,
    asked: askedReplySchema,
    choices: choicesForPatch(run, patch),
    input: (room) => viewForPatch(run, patch, room, call.model.secrets),
    check: (reply, shown) => checkReply(run, patch, reply, shown),
    tries: 3,
    onRetry: "If the operator's wish cannot be met, do not settle for something else: say why in `question`.",
  });
  return "value" in answer ? answer.value : { kind: "failed", problem: answer.problem };
}

function checkReply(run: Run, patch: Patch, reply: Reply, shown: JsonObject): Checked<PatchDraft> {
  const question = reply.question?.trim();
  if (question) return { value: { kind: "question", question: clip(question, LONGEST_TEXT) } };

  const built = buildOperations(run, patch.patch_operations, reply.patch_operations, shown);
  if ("faults" in built) return built;
  const pinned = pinUndoSteps(run, built.value);
  const first = assessPatch(run, pinned);
  const operations = first.valid ? [...pinned, ...undoFirst(run, first.assessment)] : pinned;
  const verdict = operations.length > pinned.length ? assessPatch(run, operations) : first;
  if (!verdict.valid) return { faults: verdict.faults.map(inReply) };
  const summary = clip(summarise(operations, run), LONGEST_TEXT);
  return { value: { kind: "operations", summary, operations } };
}

function inReply(fault: Fault): Fault {
  return { ...fault, path: fault.path.replace(/^\/operations/, "/patch_operations") };
}
