import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { Action } from "@/lib/core/escalation/escalation";
import { withParams } from "../api/request";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { ErrorNotice } from "../ui/notice";
import { useKeys } from "../ui/use-keys";
import { labelOf, lookOf } from "./actions";
import type { Decision } from "./use-decision";

interface EscalationActionsProps {
  decision: Decision;
  /** False while a patch has the keys. */
  keys: boolean;
  /** More buttons, which stand before the one that aborts. */
  children?: ReactNode;
}

export function EscalationActions({ decision, keys, children }: EscalationActionsProps): ReactNode {
  const { lead, size, offered, bar, armed, pending, error, start } = decision;
  useKeys(
    Object.fromEntries(
      offered.map((action) => [
        lookOf(action, lead).key,
        keys && { label: labelOf(action, lead, size), group: "Decide", run: () => start(action) },
      ]),
    ),
  );

  const leading = offered.find((action) => action === "approve" || action === "answer");
  function buttonFor(action: Action): ReactNode {
    const { icon, meaning, key } = lookOf(action, lead);
    return (
      <Button
        key={action}
        variant={action === "abort" ? "ghost" : keys && action === leading ? "primary" : "plain"}
        className={action === "abort" ? "md:ml-auto md:px-1.5" : undefined}
        icon={icon}
        title={meaning}
        shortcut={keys ? key : undefined}
        busy={pending === action}
        disabled={size === 0}
        aria-disabled={!armed}
        onClick={() => start(action)}
      >
        {labelOf(action, lead, size)}
      </Button>
    );
  }

  return (
    <div className="@container space-y-2.5">
      <ErrorNotice error={error} />
      {bar && (
        <p className="flex gap-2">
          <Lock className="mt-0.5 text-warn" />
          <span className="min-w-0">
            <strong className="font-medium">Waiting for {lead.gate?.people ? "its approver" : "a reviewer"}.</strong>{" "}
            {bar}{" "}
            {lead.needs_reviewer && (
              <>
                It is in the{" "}
                <Link className="link" href={withParams("/review", { escalation: lead.id })}>
                  review queue
                </Link>
                .
              </>
            )}
          </span>
        </p>
      )}
      {/* On a laptop, the icons would push the last buttons into a row of their own. */}
      <div className="flex flex-wrap gap-1.5 md:@max-3xl:gap-1 md:@max-3xl:*:px-2 @max-4xl:[&_svg:not(.animate-spin)]:hidden">
        {offered.filter((action) => action !== "abort").map(buttonFor)}
        {children}
        {offered.includes("abort") && buttonFor("abort")}
      </div>
    </div>
  );
}
