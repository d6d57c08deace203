import type { ReactNode } from "react";
import type { Escalation } from "@/lib/core/escalation/escalation";
import { listOf } from "@/lib/core/text";
import { Facts, Section } from "../ui/section";
import { Text } from "../values/text";

/** Who asks for the approval of a call, and who may give it. */
export function GateFacts({ escalation: { reason, gate, needs_reviewer } }: { escalation: Escalation }): ReactNode {
  if (reason !== "APPROVAL_REQUIRED") return null;
  const role = needs_reviewer ? "A reviewer or an admin" : "An operator, a reviewer or an admin";
  return (
    <Section title="The approval">
      <Facts
        facts={{
          "Asked for by": gate?.rules.length ? (
            <ul aria-label="Rules">
              {gate.rules.map(({ name, problem }) => (
                <li key={name}>
                  The rule{" "}
                  <strong className="font-medium">
                    <Text>{name}</Text>
                  </strong>
                  {problem && (
                    <span className="text-warn">
                      , which applies because its condition could not be evaluated: <Text>{problem}</Text>
                    </span>
                  )}
                </li>
              ))}
            </ul>
          ) : (
            "The run's own plan or tools"
          ),
          "May approve": gate?.people ? listOf(gate.people, 20) || "Nobody: the rules name different people" : role,
        }}
      />
    </Section>
  );
}
