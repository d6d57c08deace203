import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { ApprovalRule } from "@/lib/core/policy/rules";
import { Field } from "../../ui/fields";
import { Line } from "../../values/text";
import type { FaultAt } from "../faults";
import { Blank } from "../group";
import { ListField, SelectField, TextField } from "../inputs";
import { RuleList, type RuleFieldsProps } from "./rule-list";
import { Clause, ScopeClauses, ScopeFields, Term, unlessEmpty } from "./scope";

interface ApprovalRulesProps {
  rules: ApprovalRule[];
  onChange: (rules: ApprovalRule[]) => void;
  faultAt: FaultAt;
}

export function ApprovalRules(props: ApprovalRulesProps): ReactNode {
  return (
    <RuleList
      {...props}
      title="Approval rules"
      about="Which calls wait for a person, and for whom. Every rule that matches applies, and no agent can loosen one."
      noun="rule"
      pointer="/approval_rules"
      fresh={{ name: "", approver: "operator" }}
      blank={
        <Blank icon={ShieldCheck} title="No rules yet">
          <p>
            Only the calls that an agent itself marks wait for approval. A rule can hold any other, such as a{" "}
            <Term>refund</Term> where <Term>amount &gt; 500</Term>, with no change to the agent.
          </p>
        </Blank>
      }
      summary={(rule) => <Summary rule={rule} />}
      fields={(fields) => <Fields {...fields} />}
    />
  );
}

function Summary({ rule }: { rule: ApprovalRule }): ReactNode {
  const forReviewers = rule.approver === "reviewer";
  return (
    <>
      <p className="font-medium">
        <Line>{rule.name || "New rule"}</Line>
      </p>
      <p className="text-muted">
        Any call
        <ScopeClauses scope={rule} toolsLead="to" />
        <Clause lead="where" terms={rule.condition ? [rule.condition] : []} /> waits
        {rule.people ? <Clause lead="for" terms={rule.people} /> : ` for ${forReviewers ? "a reviewer" : "approval"}`}
        {rule.people && forReviewers && ", as a reviewer"}.
      </p>
    </>
  );
}

function Fields({ rule, change, fault }: RuleFieldsProps<ApprovalRule>): ReactNode {
  return (
    <>
      <div className="sm:col-span-2">
        <TextField
          label="Name"
          placeholder="Large refunds"
          hint="Whoever is asked to approve sees it."
          error={fault("name")}
          value={rule.name}
          onChange={(name) => change({ name })}
        />
      </div>
      <ScopeFields rule={rule} change={change} fault={fault} />
      <div className="sm:col-span-2">
        <Field
          label="Condition"
          error={fault("condition")}
          hint={
            <>
              In CEL, on the call’s arguments: <code>amount &gt; 500</code>, or{" "}
              <code>!to.endsWith(&quot;@example.com&quot;)</code>. If it cannot be evaluated, the call waits.
            </>
          }
        >
          {({ className, ...control }) => (
            <textarea
              {...control}
              spellCheck={false}
              autoCapitalize="off"
              rows={1}
              placeholder="Always"
              className={`${className} field-sizing-content resize-none font-mono placeholder:font-sans`}
              value={rule.condition ?? ""}
              onChange={({ target }) => change({ condition: target.value.trimStart() || undefined })}
            />
          )}
        </Field>
      </div>
      <SelectField
        label="Approver"
        hint="A call that moves money or deletes always needs a reviewer."
        error={fault("approver")}
        options={{ operator: "An operator or above", reviewer: "A reviewer or an admin" }}
        value={rule.approver}
        onChange={(approver) => change({ approver })}
      />
      <ListField
        label="Only these people"
        placeholder="Anyone with that role"
        hint="Their email addresses."
        error={fault("people")}
        value={rule.people ?? []}
        onChange={(people) => change({ people: unlessEmpty(people) })}
      />
    </>
  );
}
