export { draftPatchByRules } from "./draft-by-rules";
export { suggestSentences } from "./suggest-sentences";
