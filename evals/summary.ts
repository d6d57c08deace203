import { clip } from "../lib/core/text";
import { PROCEDURES, type Result } from "./measure";
import { METHODS } from "./procedures/procedure";
import { share, table } from "./table";

const OUTCOMES = { right: "right", asked: "asked", refused: "refused", wrong: "wrong but valid" };

/** A table for each procedure, and how the patches compare with the baseline's. */
export function summarise(results: readonly Result[]): string[] {
  const tables = Object.keys(PROCEDURES).flatMap((procedure) => {
    const own = results.filter(({ item }) => item.procedure === procedure);
    return own.length > 0 ? tableOf(procedure, own) : [];
  });
  return [...tables, ...againstBaseline(results)];
}

export function describeMisses(results: readonly Result[]): string[] {
  return results
    .filter(({ outcome }) => outcome !== "right")
    .map(({ item, method, outcome, detail }) => {
      const said = item.procedure === "patch" ? ` ${JSON.stringify(clip(item.instruction, 200))}` : "";
      // Details hold a model's words, which must not drive the terminal.
      return `${item.id}${said}, ${method}: ${outcome}\n  ${clip(detail, 700).replaceAll(/\p{Cc}/gu, " ")}`;
    });
}

function tableOf(procedure: string, results: readonly Result[]): string {
  const counted = [...new Set(results.flatMap(({ counts }) => Object.keys(counts ?? {})))];
  const rates = procedure === "check" ? ["precision", "recall"] : [];
  const rows = METHODS.flatMap((method) =>
    groupsOf(results.filter((result) => result.method === method)).map(([group, members]) => {
      const total = (name: string): number => sum(members, ({ counts }) => Number(counts?.[name] ?? 0));
      const rateWith = (others: string): string => share(total("caught") / (total("caught") + total(others)));
      const mean = (amount: number, digits: number): string =>
        method === "rules" ? "-" : (amount / members.length).toFixed(digits);
      return [
        method,
        group,
        members.length,
        ...Object.keys(OUTCOMES).map((outcome) => members.filter((member) => member.outcome === outcome).length),
        ...counted.map((name) => (members.some(({ counts }) => counts?.[name] !== undefined) ? total(name) : "-")),
        ...(rates.length > 0 ? [rateWith("false alarms"), rateWith("missed")] : []),
        mean(
          sum(members, ({ replies }) => replies.length),
          1,
        ),
        mean(spent(members, "input_tokens"), 0),
        mean(spent(members, "output_tokens"), 0),
        mean(spent(members, "seconds"), 1),
      ];
    }),
  );
  const costs = ["tries", "tokens in", "tokens out", "seconds"];
  return table([procedure, "kind", "cases", ...Object.values(OUTCOMES), ...counted, ...rates, ...costs], rows);
}

/** All of them, the overrides that have a right patch, and then each kind. */
function groupsOf(results: readonly Result[]): [string, readonly Result[]][] {
  const kinds = [...new Set(results.map(({ item }) => item.kind))].sort();
  const groups: [string, readonly Result[]][] = [
    ["all", results],
    ["clear", results.filter(({ item }) => Array.isArray(item.expect))],
    ...kinds.map((kind): [string, Result[]] => [`- ${kind}`, results.filter(({ item }) => item.kind === kind)]),
  ];
  return groups.filter(([, members]) => members.length > 0);
}

function againstBaseline(results: readonly Result[]): string[] {
  const paired = (method: string, other: string): Result[] => {
    const answered = new Set(results.filter((result) => result.method === other).map(({ item }) => item));
    return results.filter((result) => result.method === method && answered.has(result.item));
  };
  const [ours, plain] = [paired("model", "baseline"), paired("baseline", "model")];
  if (ours.length === 0) return [];
  const rightOf = (members: Result[]): number => members.filter(({ outcome }) => outcome === "right").length;
  const [right, plainRight] = [rightOf(ours), rightOf(plain)];
  const [tokens, plainTokens] = [spent(ours, "output_tokens"), spent(plain, "output_tokens")];
  const isBetter =
    right > plainRight && (right >= 2 * plainRight || 3 * (ours.length - right) <= plain.length - plainRight);
  const verdict = (isMet: boolean): string => (isMet ? "met" : "MISSED");
  return [
    `On the ${ours.length} overrides that both answered, Signalbox got ${right} right and the baseline ${plainRight}. ` +
      `Twice as many, or a third of the errors: ${verdict(isBetter)}.\n` +
      `They wrote ${tokens} and ${plainTokens} tokens. At most half: ${verdict(tokens > 0 && 2 * tokens <= plainTokens)}.`,
  ];
}

function spent(results: readonly Result[], cost: "input_tokens" | "output_tokens" | "seconds"): number {
  return sum(results, ({ replies }) => sum(replies, (reply) => reply[cost] ?? 0));
}

function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
