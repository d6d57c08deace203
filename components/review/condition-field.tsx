import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import type { JsonObject } from "@/lib/core/json";
import { Field } from "../ui/fields";
import { Text } from "../values/text";

interface ConditionFieldProps {
  /** Null while the limits cannot be read. */
  condition: string | null;
  args: JsonObject;
  onChange: (condition: string) => void;
}

/** The limits as CEL, tried at once on the call at hand. */
export function ConditionField({ condition, args, onChange }: ConditionFieldProps): ReactNode {
  // The evaluator is large, and nothing else in the console needs it.
  const cel = useQuery({
    queryKey: ["cel"],
    queryFn: () => import("@/lib/core/policy/condition"),
    staleTime: Infinity,
    refetchInterval: false,
  }).data;
  const text = condition?.trim();
  const outcome = text === undefined ? undefined : text === "" ? { holds: true } : cel?.evaluate(text, args);
  return (
    <div className="space-y-1.5">
      <Field
        label="Condition"
        hint="In CEL. Each argument is a variable, args is all of them, and numbers are doubles."
      >
        {(control) => (
          <textarea
            {...control}
            spellCheck={false}
            autoCapitalize="off"
            placeholder={condition === null ? "Mend the limits above" : "None: any arguments"}
            value={condition ?? ""}
            onChange={(event) => onChange(event.target.value)}
            className={`${control.className} field-sizing-content max-h-40 resize-none bg-canvas font-mono md:text-xs/5`}
          />
        )}
      </Field>
      <p role="status" className="flex min-h-5 gap-1.5 text-xs/5 font-medium">
        {outcome &&
          ("holds" in outcome && outcome.holds ? (
            <>
              <CircleCheck className="mt-0.5 text-good" />
              It covers this call, which will be made at once.
            </>
          ) : (
            <>
              <CircleSlash className="mt-0.5 text-warn" />
              <Text>{`It does not cover this call${"problem" in outcome ? `: ${outcome.problem}` : ", which will go on waiting."}`}</Text>
            </>
          ))}
      </p>
    </div>
  );
}
