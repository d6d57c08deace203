import type { ReactNode } from "react";
import { ValueDiff } from "../../patch/value-diff";
import { Badge } from "../../ui/badge";
import { CHANGE } from "../../ui/looks";
import { Disclosure } from "../../ui/section";
import { Line } from "../../values/text";
import type { PolicyChange } from "./policy-changes";

export function ChangeList({ changes }: { changes: PolicyChange[] }): ReactNode {
  return (
    <ul aria-label="Changes" className="space-y-1">
      {changes.map(({ kind, what, before, after }) => (
        <li key={what}>
          <Disclosure
            summary={
              <>
                <Badge look={CHANGE[kind]} />
                <span className="min-w-0 pl-1 text-sm font-normal wrap-anywhere text-ink">
                  <Line>{what}</Line>
                </span>
              </>
            }
          >
            <ValueDiff before={before} after={after} />
          </Disclosure>
        </li>
      ))}
    </ul>
  );
}
