import type { PatchDraft } from "../patch/draft";
import type { Patch } from "../patch/patch";
import type { Run } from "../run/state";
import { isCommand } from "./grammar";
import { interpret, type Meaning, type Utterance } from "./interpret";
import { quoted } from "./phrase";
import { suggestSentences } from "./suggest-sentences";
import { Unclear } from "./unclear";

const MOST_ANSWERS = 20;
const LONGEST_OFFER = 200;

/** Drafts an override from the command set in docs/sentences.md. What it cannot be sure of becomes a question. */
export function draftPatchByRules(run: Run, patch: Patch): PatchDraft {
  // What came before the last refinement is in the patch's operations already.
  const refinedAt = patch.clarifications.findLastIndex(({ question }) => question === null);
  const sentence = patch.clarifications[refinedAt]?.answer ?? patch.instruction ?? "";
  let utterance: Utterance = { sentence, selectedId: patch.step_id, earlier: patch.patch_operations, choices: [] };
  let meaning = interpret(run, utterance);
  for (const { answer } of patch.clarifications.slice(refinedAt + 1).slice(-MOST_ANSWERS)) {
    const isChoice =
      meaning instanceof Unclear && meaning.takesChoice && (!isCommand(answer) || isStepName(run, answer));
    utterance = isChoice
      ? { ...utterance, choices: [...utterance.choices, answer] }
      : { ...utterance, sentence: answer, choices: [] };
    meaning = interpret(run, utterance);
  }
  if (meaning instanceof Unclear)
    return { kind: "question", question: meaning.message + offer(run, patch, utterance, meaning) };
  return { kind: "operations", summary: summaryOf(patch, meaning), operations: meaning.operations };
}

/** A title such as "Add the tax" begins like a command. */
function isStepName({ steps }: Run, answer: string): boolean {
  const said = answer.trim().toLowerCase();
  return [...steps.values()].some(({ definition: { id, title } }) =>
    [id, title].some((name) => name?.toLowerCase() === said),
  );
}

function offer(run: Run, patch: Patch, { sentence }: Utterance, { takesChoice }: Unclear): string {
  if (takesChoice) return " Or write a new sentence.";
  const sentences = [...asText(run, patch, sentence), ...suggestSentences(run, patch.step_id)].slice(0, 4);
  if (sentences.length > 0) return ` These would work: ${sentences.map((offered) => `“${offered}”`).join(", ")}.`;
  return " Sentences like these work: “skip STEP”, “redo STEP”, “set ARGUMENT to VALUE in STEP”, “use TOOL for STEP”, “tell the agent TEXT”.";
}

/** Words that are no command may well be the new goal, the new constraint, or a message for an agent that plans itself. */
function asText(run: Run, { type }: Patch, sentence: string): string[] {
  if (isCommand(sentence) || sentence.length > LONGEST_OFFER || sentence.trim() === "") return [];
  const text = quoted(sentence.trim());
  if (type === "GOAL_MODIFICATION") return [`change the goal to ${text}`];
  if (type === "CONSTRAINT_CHANGE") return [`add the constraint ${text}`];
  return run.head.open ? [`tell the agent ${text}`] : [];
}

function summaryOf({ override_summary }: Patch, { phrases, addsToEarlier }: Meaning): string {
  const said = phrases.join("; ");
  if (addsToEarlier && override_summary) return `${override_summary.replace(/\.$/, "")}; then ${said}.`;
  return `${said.charAt(0).toUpperCase()}${said.slice(1)}.`;
}
