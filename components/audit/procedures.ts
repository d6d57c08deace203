/** What the model is asked to do, by the name of its prompt. */
export const PROCEDURES = new Map([
  ["plan-patch", { label: "Drafting patches", task: "to draft a patch" }],
  ["escalation-report", { label: "Writing reports", task: "for a report" }],
  ["output-check", { label: "Judging outputs", task: "to judge an output" }],
  ["dead-end", { label: "Leaving dead ends", task: "for a way out of a dead end" }],
]);
