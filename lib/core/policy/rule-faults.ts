import type { Fault } from "../refusal";
import { syntaxProblem } from "./condition";
import { DEFAULT_QUEUE } from "./routing";
import type { Rules } from "./rules";

/** What the rules' schema cannot see. */
export function ruleFaults(rules: Rules): Fault[] {
  const { approval_rules, queues, routing_rules, deadlines } = rules;
  return [
    ...repeatedNames(approval_rules, "/approval_rules"),
    ...approval_rules.flatMap(({ condition }, index) =>
      conditionFaults(condition, `/approval_rules/${index}/condition`),
    ),
    ...repeatedNames(queues, "/queues"),
    ...routing_rules.flatMap(({ queue }, index) => queueFaults(rules, queue, `/routing_rules/${index}/queue`)),
    ...Object.entries(deadlines).flatMap(([urgency, { action, queue }]) => {
      const path = `/deadlines/${urgency}/queue`;
      if ((action === "reroute") === (queue !== undefined))
        return queue === undefined ? [] : queueFaults(rules, queue, path);
      const message = queue === undefined ? "Name the queue to reroute to" : `Only "reroute" takes a queue`;
      return [{ code: "invalid_field", path, message }];
    }),
  ];
}

export function conditionFaults(condition: string | null | undefined, path: string): Fault[] {
  const problem = condition ? syntaxProblem(condition) : null;
  return problem === null ? [] : [{ code: "invalid_condition", path, message: `This is not CEL: ${problem}` }];
}

export function queueFaults({ queues }: Rules, queue: string, path: string): Fault[] {
  const known = [...new Set([DEFAULT_QUEUE, ...queues.map(({ name }) => name)])];
  const message = `There is no queue "${queue}". There are: ${known.join(", ")}`;
  return known.includes(queue) ? [] : [{ code: "unknown_queue", path, message }];
}

function repeatedNames(list: readonly { name: string }[], path: string): Fault[] {
  return list.flatMap(({ name }, index) =>
    list.findIndex((other) => other.name === name) === index
      ? []
      : { code: "duplicate_name", path: `${path}/${index}/name`, message: `"${name}" is in the list twice` },
  );
}
