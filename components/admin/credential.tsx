import { KeyRound, Link2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { CredentialView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useAction } from "../api/queries";
import { get, post } from "../api/request";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/form-dialog";
import { Ago, Countdown } from "../ui/time";
import { useIsAdmin } from "./use-is-admin";

const NOUNS = { agent_key: "key", api_token: "API token", sign_in_link: "sign-in link", reset_link: "reset link" };

/** Every key, token and link that still works. All pages are read, since one that is missed could not be revoked. */
export function useCredentials(): UseQueryResult<CredentialView[]> {
  return useQuery({
    queryKey: ["live", "/credentials", "usable"],
    async queryFn() {
      const all: CredentialView[] = [];
      let cursor: string | null = null;
      do {
        const page: Page<CredentialView> = await get("/credentials", { limit: 1000, cursor });
        all.push(...page.data);
        cursor = page.next_cursor;
      } while (cursor);
      return all.filter(({ revoked_at, expires_at }) => !revoked_at && !(Date.parse(expires_at ?? "") < Date.now()));
    },
  });
}

export function Credentials({ credentials = [] }: { credentials: CredentialView[] | undefined }): ReactNode {
  return (
    <ul className="pl-11 empty:hidden">
      {credentials.map((credential) => (
        <Credential key={credential.id} credential={credential} />
      ))}
    </ul>
  );
}

function Credential({ credential }: { credential: CredentialView }): ReactNode {
  const { id, kind, hint, created_at, expires_at } = credential;
  const [asking, setAsking] = useState(false);
  const revoke = useAction(
    () => post(`/credentials/${id}/revoke`),
    () => setAsking(false),
  );
  const title = `Revoke the ${NOUNS[kind]} that ends in ${hint}`;
  const Icon = kind.endsWith("_link") ? Link2 : KeyRound;
  return (
    <li className="flex min-h-8 items-center gap-2 text-xs text-muted">
      <Icon className="size-3.5" />
      <p className="mr-auto first-letter:uppercase">
        {NOUNS[kind]} <code>…{hint}</code> · <Ago at={created_at} />
        {expires_at && (
          <>
            {" "}
            · expires <Countdown at={expires_at} />
          </>
        )}
      </p>
      {useIsAdmin() && (
        <Button variant="ghost" aria-label={title} onClick={() => setAsking(true)}>
          Revoke
        </Button>
      )}
      {asking && (
        <FormDialog
          danger
          title={title}
          description="Whoever uses it is refused from now on. This cannot be undone."
          submitLabel={`Revoke ${NOUNS[kind]}`}
          action={revoke}
          onSubmit={() => revoke.mutate()}
          onClose={() => setAsking(false)}
        />
      )}
    </li>
  );
}
