import { Clock, Ellipsis, Mail, UserRound, UserRoundX } from "lucide-react";
import type { ReactNode } from "react";
import type { CredentialView, Invitation, UserView } from "@/lib/contract/access";
import { useMe } from "../api/me";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Menu, MenuItem, MenuSeparator } from "../ui/menu";
import { Ago, useNow } from "../ui/time";
import { Credentials } from "./credential";
import { Tile } from "./group";
import { ROLES, type Asked } from "./person-dialog";
import { useIsAdmin } from "./use-is-admin";

export type Errand = "link" | "resend" | "reset" | "reactivate";

interface PersonRowProps {
  user: UserView;
  invitation: Invitation | undefined;
  credentials: CredentialView[] | undefined;
  /** What is done at once, and what opens a dialog. */
  onErrand: (errand: Errand) => void;
  onAsk: (what: Asked["what"]) => void;
}

export function PersonRow({ user, invitation, credentials, onErrand, onAsk }: PersonRowProps): ReactNode {
  const { email, role, signed_in_at, deactivated_at, single_sign_on } = user;
  const isMe = useMe().actor.id === user.id;
  const hasExpired = Date.parse(invitation?.expires_at ?? "") < useNow();
  return (
    <li className="py-2 pr-2 pl-3">
      <div className="flex items-center gap-3">
        <Tile icon={deactivated_at ? UserRoundX : UserRound} />
        <div className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2">
            <p className="min-w-0 font-medium wrap-anywhere">
              {email} {isMe && <span className="font-normal text-muted">(you)</span>}
            </p>
            <span className="text-muted">{ROLES[role]}</span>
            {deactivated_at && <Badge look={{ label: "Deactivated", tone: "neutral", icon: UserRoundX }} />}
            {invitation && !hasExpired && <Badge look={{ label: "Invited", tone: "accent", icon: Mail }} />}
            {hasExpired && <Badge look={{ label: "Invitation expired", tone: "warn", icon: Clock }} />}
          </div>
          <p className="text-xs text-muted">
            {signed_in_at ? (
              <>
                Signed in <Ago at={signed_in_at} />
              </>
            ) : (
              "Has never signed in"
            )}
            {single_sign_on && " · Single sign-on"}
          </p>
        </div>
        {useIsAdmin() && (
          <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label={`Actions for ${email}`} />}>
            {deactivated_at ? (
              <MenuItem onSelect={() => onErrand("reactivate")}>Reactivate</MenuItem>
            ) : (
              <>
                {!isMe && <MenuItem onSelect={() => onAsk("role")}>Change role…</MenuItem>}
                {invitation ? (
                  <MenuItem onSelect={() => onErrand("resend")}>Invite again</MenuItem>
                ) : (
                  <MenuItem onSelect={() => onErrand("link")}>New sign-in link</MenuItem>
                )}
                {signed_in_at && !single_sign_on && (
                  <MenuItem onSelect={() => onErrand("reset")}>Reset password</MenuItem>
                )}
                <MenuItem onSelect={() => onAsk("token")}>New API token…</MenuItem>
                {!isMe && <MenuSeparator />}
                {invitation && <MenuItem onSelect={() => onAsk("uninvite")}>Revoke invitation…</MenuItem>}
                {!isMe && <MenuItem onSelect={() => onAsk("deactivate")}>Deactivate…</MenuItem>}
              </>
            )}
          </Menu>
        )}
      </div>
      <Credentials credentials={credentials} />
    </li>
  );
}
