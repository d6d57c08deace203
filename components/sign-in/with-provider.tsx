import { CircleAlert, LogIn } from "lucide-react";
import type { ReactNode } from "react";
import type { SingleSignOnFailure } from "@/lib/contract/access";
import { withParams } from "../api/request";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { nextPath } from "./parts";

const FAILURES: Record<SingleSignOnFailure, string> = {
  no_group: "You are in no group that has a role in Signalbox. Ask whoever manages your groups to add you.",
  unverified_email: "Your provider has not verified your email address. Verify it there, and try again.",
  other_account: "Your email address belongs to another account here. Ask an admin.",
  deactivated: "Your account is deactivated. An admin can reactivate it.",
  invalid_state: "The sign-in took too long, or began in another tab or browser. Try again.",
  provider_refused: "Your provider refused the sign-in, or it was cancelled.",
  provider_failed: "The provider gave no usable answer. Try again; the server's log has the cause.",
};

export function WithProvider({ name }: { name: string }): ReactNode {
  const refused = new URLSearchParams(location.search).get("refused");
  const failure = Object.entries(FAILURES).find(([cause]) => cause === refused)?.[1];
  return (
    <>
      {failure && (
        <Notice role="alert" tone="bad" icon={CircleAlert} title="You were not signed in">
          <p>{failure}</p>
        </Notice>
      )}
      <Button
        autoFocus
        variant="primary"
        icon={LogIn}
        className="w-full"
        onClick={() => location.assign(withParams("/api/auth/oidc/start", { next: nextPath() }))}
      >
        Continue with {name}
      </Button>
      <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t before:border-edge/40 after:flex-1 after:border-t after:border-edge/40">
        or with a password
      </p>
    </>
  );
}
