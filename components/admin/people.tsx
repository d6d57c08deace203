"use client";

import { useState, type ReactNode, type SyntheticEvent } from "react";
import type { AddedUser, Invitation, IssuedLink, UserView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import type { PersonRole } from "@/lib/core/actor";
import { useAction, useList } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { Select } from "../ui/fields";
import { Loading, LoadMore } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { Facts } from "../ui/section";
import { useCredentials } from "./credential";
import { Group, Sheet } from "./group";
import { MAY, PersonDialog, ROLES, type Asked } from "./person-dialog";
import { PersonRow, type Errand } from "./person-row";
import { ShownOnce } from "./shown-once";
import { useFormDraft } from "./use-form-draft";
import { useIsAdmin } from "./use-is-admin";

type Person = Pick<UserView, "email" | "role"> & { id?: string };
type Answer = Partial<AddedUser & IssuedLink>;

function send({ errand, person: { id, email, role } }: { errand: Errand; person: Person }): Promise<Answer> {
  if (errand === "link") return post("/users", { email, role });
  if (errand === "resend") return post(`/invitations/${id}/resend`);
  return post(`/users/${id}/${errand === "reset" ? "password-reset" : "reactivate"}`);
}

export function People(): ReactNode {
  const isAdmin = useIsAdmin();
  const users = useList<Page<UserView>>("/users", { limit: 200 });
  const invitations = useList<Page<Invitation>>("/invitations", { limit: 1000 });
  const credentials = useCredentials();
  const [typed, setTyped] = useFormDraft<Person>("person", { email: "", role: "operator" });
  const [asked, setAsked] = useState<Asked | null>(null);
  const [{ user: holder, token, sign_in_link, link }, setIssued] = useState<Answer>({});

  function done(answer: Answer, { email }: Person): void {
    if (email.toLowerCase() === typed.email.toLowerCase()) setTyped(null);
    setIssued(answer);
    setAsked(null);
  }
  const act = useAction(send, (answer, { person }) => done(answer, person));

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    const known = users.data?.find(({ email }) => email === typed.email.toLowerCase());
    if (known && known.role !== typed.role) setAsked({ what: "role", user: known, role: typed.role });
    else act.mutate({ errand: "link", person: typed });
  }

  return (
    <Sheet label="People">
      <Group title="People" about="A person is invited with a link that works once, and then sets a password.">
        {isAdmin && (
          <form className="flex flex-wrap gap-2" onSubmit={submit}>
            <input
              required
              type="email"
              aria-label="Email"
              placeholder="name@example.com"
              value={typed.email}
              onChange={({ target }) => setTyped({ ...typed, email: target.value })}
              className="field min-w-0 flex-1 basis-64"
            />
            <Select
              label="Role"
              value={typed.role}
              options={ROLES}
              onChange={(role) => setTyped({ ...typed, role: role as PersonRole })}
            />
            <Button type="submit" variant="primary" busy={act.isPending}>
              Add person
            </Button>
          </form>
        )}
        <ErrorNotice error={act.error ?? (users.data ? (credentials.error ?? invitations.error) : null)} />
        <ShownOnce
          label={
            token
              ? `An API token for ${holder?.email}. It is shown only now.`
              : `Send this to ${holder?.email}. It works once, within 24 hours.`
          }
          secret={token ?? sign_in_link ?? link}
        />
        {!users.data && <Loading query={users} />}
        <ul aria-label="People" className="card divide-y empty:hidden">
          {users.data?.map((user) => (
            <PersonRow
              key={user.id}
              user={user}
              invitation={invitations.data?.find(({ user_id }) => user_id === user.id)}
              credentials={credentials.data?.filter(({ user_id }) => user_id === user.id)}
              onErrand={(errand) => act.mutate({ errand, person: user })}
              onAsk={(what) => setAsked({ what, user })}
            />
          ))}
        </ul>
        <LoadMore list={users} />
      </Group>
      <Group title="Roles" about="A new role holds at once, also in a session that is open.">
        <div className="card p-4">
          <Facts facts={MAY} />
        </div>
      </Group>
      {asked && (
        <PersonDialog {...asked} onDone={(answer) => done(answer, asked.user)} onClose={() => setAsked(null)} />
      )}
    </Sheet>
  );
}
