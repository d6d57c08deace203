"use client";

import { Ellipsis, UserRound } from "lucide-react";
import { useState, type ReactNode, type SyntheticEvent } from "react";
import type { AddedUser, UserView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import type { PersonRole } from "@/lib/core/actor";
import { useMe } from "../api/me";
import { useAction, useList } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { Select } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { Loading, LoadMore } from "../ui/loading";
import { Menu, MenuItem } from "../ui/menu";
import { ErrorNotice } from "../ui/notice";
import { Facts } from "../ui/section";
import { Credentials, useCredentials } from "./credential";
import { Group, Sheet, Tile } from "./group";
import { SelectField } from "./inputs";
import { ShownOnce } from "./shown-once";
import { useFormDraft } from "./use-form-draft";
import { useIsAdmin } from "./use-is-admin";

const ROLES: Record<PersonRole, string> = {
  operator: "Operator",
  reviewer: "Reviewer",
  auditor: "Auditor",
  admin: "Admin",
};
const MAY = {
  Operator: "Works the queue, changes plans, and approves what is not high risk.",
  Reviewer: "Also approves what is high risk, unless they wrote it.",
  Auditor: "Reads everything, exports and verifies the record. Changes nothing.",
  Admin: "Manages people, keys, policy and channels, and acts as a reviewer and an auditor.",
};

interface Person {
  email: string;
  role: string;
  token?: boolean;
}

export function People(): ReactNode {
  const isAdmin = useIsAdmin();
  const myId = useMe().actor.id;
  const users = useList<Page<UserView>>("/users", { limit: 200 });
  const credentials = useCredentials();
  const [typed, setTyped] = useFormDraft<Person>("person", { email: "", role: "operator" });
  const [changing, setChanging] = useState<Person | null>(null);
  const add = useAction(
    (person: Person) => post<AddedUser>("/users", person),
    (_, person) => {
      if (person.email === typed.email) setTyped(null);
      setChanging(null);
    },
  );
  const { user: added, token, sign_in_link } = add.data ?? {};

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    const known = users.data?.find(({ email }) => email === typed.email.toLowerCase());
    if (known && known.role !== typed.role) setChanging(typed);
    else add.mutate(typed);
  }

  return (
    <Sheet label="People">
      <Group title="People" about="A person signs in with a link that works once, and then sets a password.">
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
            <Select label="Role" value={typed.role} options={ROLES} onChange={(role) => setTyped({ ...typed, role })} />
            <Button type="submit" variant="primary" busy={add.isPending}>
              Add person
            </Button>
          </form>
        )}
        <ErrorNotice error={(changing ? null : add.error) ?? (users.data ? credentials.error : null)} />
        <ShownOnce
          label={
            token
              ? `An API token for ${added?.email}. It is shown only now.`
              : `Send this to ${added?.email}. It works once.`
          }
          secret={token ?? sign_in_link}
        />
        {!users.data && <Loading query={users} />}
        <ul aria-label="People" className="card divide-y empty:hidden">
          {users.data?.map(({ id, email, role }) => (
            <li key={id} className="py-2 pr-2 pl-3">
              <div className="flex items-center gap-3">
                <Tile icon={UserRound} />
                <p className="min-w-0 flex-1 font-medium wrap-anywhere">
                  {email} {id === myId && <span className="font-normal text-muted">(you)</span>}
                </p>
                <span className="pr-1 text-muted">{ROLES[role]}</span>
                {isAdmin && (
                  <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label={`Actions for ${email}`} />}>
                    {id !== myId && <MenuItem onSelect={() => setChanging({ email, role })}>Change role…</MenuItem>}
                    <MenuItem onSelect={() => add.mutate({ email, role })}>New sign-in link</MenuItem>
                    <MenuItem onSelect={() => add.mutate({ email, role, token: true })}>New API token</MenuItem>
                  </Menu>
                )}
              </div>
              <Credentials credentials={credentials.data?.filter(({ user_id }) => user_id === id)} />
            </li>
          ))}
        </ul>
        <LoadMore list={users} />
      </Group>
      <Group title="Roles" about="A new role holds at once, also in a session that is open.">
        <div className="card p-4">
          <Facts facts={MAY} />
        </div>
      </Group>
      {changing && (
        <FormDialog
          title="Change a role"
          description={`For ${changing.email}. It goes on the record, and issues a new sign-in link.`}
          submitLabel="Change role"
          action={add}
          onSubmit={() => add.mutate(changing)}
          onClose={() => setChanging(null)}
        >
          <SelectField
            label="New role"
            hint={MAY[ROLES[changing.role as PersonRole] as keyof typeof MAY]}
            value={changing.role}
            options={ROLES}
            onChange={(role) => setChanging({ ...changing, role })}
          />
        </FormDialog>
      )}
    </Sheet>
  );
}
