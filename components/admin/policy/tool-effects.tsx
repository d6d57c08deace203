import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { ToolEffect } from "@/lib/core/policy/rules";
import { Badge } from "../../ui/badge";
import { labelsOf } from "../../ui/fields";
import { EFFECT } from "../../ui/looks";
import type { FaultAt } from "../faults";
import { Blank } from "../group";
import { SelectField, TextField } from "../inputs";
import { RuleList } from "./rule-list";
import { Term } from "./scope";

const REPEATING = { undefined: "Only if it reads", true: "Yes", false: "No" };

interface ToolEffectsProps {
  rules: ToolEffect[];
  onChange: (rules: ToolEffect[]) => void;
  faultAt: FaultAt;
}

export function ToolEffects(props: ToolEffectsProps): ReactNode {
  return (
    <RuleList
      {...props}
      ordered
      title="Tool effects"
      about="What a tool really does, in place of what its agent declares. The first match counts."
      noun="tool effect"
      pointer="/tool_effects"
      fresh={{ tool: "", effect: "write" }}
      blank={
        <Blank icon={Wrench} title="Agents are taken at their word">
          <p>
            An effect decides how urgent a failure is, and whether approval takes a reviewer. Set one where a tool
            understates it.
          </p>
        </Blank>
      }
      summary={({ tool, effect, idempotent = effect === "read" }) => (
        <p className="flex flex-wrap items-center gap-2 text-muted">
          <Term>{tool || "…"}</Term> <Badge look={EFFECT[effect]} /> {idempotent && "Safe to repeat"}
        </p>
      )}
      fields={({ rule, change, fault }) => (
        <div className="grid gap-4 sm:col-span-2 sm:grid-cols-3">
          <TextField
            label="Tool"
            placeholder="stripe_*"
            hint="A * stands for any characters."
            error={fault("tool")}
            value={rule.tool}
            onChange={(tool) => change({ tool })}
          />
          <SelectField
            label="Effect"
            options={labelsOf(EFFECT)}
            value={rule.effect}
            onChange={(effect) => change({ effect })}
          />
          <SelectField
            label="Safe to repeat"
            hint="After a call whose outcome is unknown."
            options={REPEATING}
            value={`${rule.idempotent}`}
            onChange={(choice) => change({ idempotent: choice === "undefined" ? undefined : choice === "true" })}
          />
        </div>
      )}
    />
  );
}
