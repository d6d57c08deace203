import { insert, replace, set, setOutput, use } from "./call-commands";
import { Phrase } from "./phrase";
import { addConstraint, dropConstraint, setGoal, startOver, tell } from "./run-commands";
import { accept, dropApproval, move, redo, requireApproval, retry, skip, takeBranch } from "./step-commands";
import { cite, Unclear } from "./unclear";
import type { Workbench } from "./workbench";

interface Command {
  /** Its opening words, as a pattern. */
  opens: string;
  /** Carries it out, and says in words what it did. */
  act: (bench: Workbench, rest: Phrase, verb: string) => string | undefined;
  /** The rest is the operator's own text, in which "not", "if" and "and" are ordinary words. */
  takesText?: true;
}

/** The first that fits is taken. */
const COMMANDS: Command[] = [
  { opens: "start over", act: startOver },
  { opens: "tell (?:the )?agent(?: to| that)?", act: tell, takesText: true },
  { opens: "(?:change|set) (?:the )?goal(?: to|(?=:))|new goal|the goal is now", act: setGoal, takesText: true },
  { opens: "(?:add (?:an? |the )?(?:new )?|new )constraint(?: that)?", act: addConstraint, takesText: true },
  { opens: "(?:drop|remove|delete|lift) (?:the )?constraint(?: that)?", act: dropConstraint, takesText: true },
  { opens: "(?:require|add) (?:an )?approval(?: for| on| before| to)?|ask (?:me )?before", act: requireApproval },
  { opens: "(?:drop|remove) (?:the )?approval(?: for| from| on| of)?", act: dropApproval },
  { opens: "skip|drop|remove|reject|delete", act: skip },
  { opens: "retry|try(?: it)? again", act: retry },
  { opens: "redo|re-?run|repeat", act: redo },
  { opens: "accept(?: the output(?: of)?)?", act: accept },
  { opens: "set the output(?: of)?|set output of", act: setOutput },
  { opens: "set|change|update", act: set },
  { opens: "take|(?:use|try|switch to)(?= (?:the )?(?:branch |[^ ]{1,100} branch(?: instead)?$))", act: takeBranch },
  { opens: "use|switch to", act: use },
  { opens: "replace|swap", act: replace },
  { opens: "(?:add|insert)(?: an?)?(?: new)?(?: step| call)?(?: calling| that calls| to call| of| to)?", act: insert },
  { opens: "run|move|do", act: move },
];

const MOST_COMMANDS = 30;
const POLITE = "(?:(?:please|just|now|also|ok|okay|then|and|(?:can|could|would) you),? ){0,4}";
const OPENING = `${POLITE}(?:${COMMANDS.map(({ opens }) => opens).join("|")})(?=[ :,.!]|$)`;
const OPENERS = COMMANDS.map((command) => ({
  ...command,
  pattern: new RegExp(`^(?:${command.opens})(?:[:,] ?| |$)`, "i"),
}));
const THEN = new RegExp(`;|[,.]? (?:and )?then,? (?=${OPENING})`);
const AND = new RegExp(`(?:,? and|[,.!]) (?=${OPENING})`);

const NEGATION = /(?:^| )(?:not|never|dont|cannot|without|except|[a-z]{2,7}n['’]t)(?=[ ,]|$)|^no[ ,]/i;
const CONDITION =
  /(?:^|[ (])(?:if|unless|when|whenever|until|once|otherwise|else|provided|or|maybe|perhaps|in case)(?=[ ,]|$)/i;

/** Carries out every command of the sentence on the bench, or throws `Unclear`. */
export function carryOut(bench: Workbench, sentence: string): void {
  const clauses = clausesOf(sentence);
  if (clauses.length === 0) throw new Unclear("The sentence holds no command.");
  for (const clause of clauses) {
    const before = new Set(bench.operations);
    const { command, reason } = withoutReason(clause);
    const opened = open(command);
    if (!opened?.takesText) refuseHedges(bench, clause, command);
    if (!opened) {
      throw new Unclear(
        `No model is set, so only a short set of commands is understood, and ${cite(clause.text)} is not one of them.`,
      );
    }
    const phrase = opened.act(bench, opened.rest, opened.verb);
    if (phrase !== undefined) bench.phrases.push(phrase);
    if (reason) bench.operations = bench.operations.map((made) => (before.has(made) ? made : { ...made, reason }));
  }
}

/** Whether the words begin as a command does. */
export function isCommand(text: string): boolean {
  return new RegExp(`^["'“]?${OPENING}`, "i").test(text.trim());
}

function clausesOf(sentence: string): Phrase[] {
  let whole = tidy(Phrase.of(sentence));
  if (whole.isQuoted) whole = tidy(Phrase.of(whole.content));
  const clauses: Phrase[] = [];
  for (let rest of whole.parts(THEN)) {
    for (;;) {
      rest = tidy(rest);
      const [head, tail] = (open(rest)?.takesText ? undefined : rest.splits(AND)[0]) ?? [rest];
      if (!head.isEmpty) clauses.push(tidy(head));
      if (clauses.length > MOST_COMMANDS) throw new Unclear(`One sentence holds at most ${MOST_COMMANDS} commands.`);
      if (!tail) break;
      rest = tail;
    }
  }
  return clauses;
}

/** Without the politeness and the full stop. */
function tidy(phrase: Phrase): Phrase {
  const asks = phrase.find(/^(?:please,? )?(?:can|could|would) you /i) !== undefined;
  return phrase
    .trimmed(new RegExp(`^${POLITE}`, "i"))
    .trimmed(asks ? /[.!?]$/ : /[.!]$/)
    .trimmed(/[,.]? (?:please|thanks|thank you)$/i);
}

function open(clause: Phrase): (Command & { rest: Phrase; verb: string }) | undefined {
  for (const command of OPENERS) {
    const rest = clause.without(command.pattern);
    if (rest) return { ...command, rest, verb: clause.find(command.pattern) ?? "" };
  }
  return undefined;
}

function withoutReason(clause: Phrase): { command: Phrase; reason?: string } {
  const [command = clause, reason] = (open(clause)?.takesText ? undefined : clause.splits(/,? because /)[0]) ?? [];
  return { command, reason: reason?.content };
}

function refuseHedges(bench: Workbench, clause: Phrase, command: Phrase): void {
  // "Skip check if paid" is plain enough when a step has that very title.
  const rest = open(clause)?.rest;
  if (rest && bench.stepNames.exactly(rest).length > 0 && !rest.text.endsWith("?")) return;
  const negation = command.find(NEGATION);
  const condition = clause.find(CONDITION) ?? clause.find(/\?$/);
  const quoting = rest ? " If that is part of a name or a value, put it in quotes." : "";
  if (negation !== undefined) {
    throw new Unclear(
      `${cite(clause.text)} says what not to do (${cite(negation)}). Say what should change.${quoting}`,
    );
  }
  if (condition !== undefined) {
    throw new Unclear(
      `${cite(clause.text)} leaves something open (${cite(condition)}), and a patch cannot. Say what to do now.${quoting}`,
    );
  }
}
