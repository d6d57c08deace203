import { useState, type ReactNode } from "react";
import type { AddedUser, UserView } from "@/lib/contract/access";
import type { Page } from "@/lib/contract/common";
import { PERSON_ROLES } from "@/lib/core/actor";
import { useAction, useList } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { Select } from "../ui/fields";
import { Loading, LoadMore } from "../ui/loading";
import { ErrorNotice } from "../ui/notice";
import { Snippet } from "../ui/snippet";
import { Group } from "./group";

const ROLES = Object.fromEntries(PERSON_ROLES.map((role) => [role, role.charAt(0).toUpperCase() + role.slice(1)]));

export function People(): ReactNode {
  const users = useList<Page<UserView>>("/users", {});
  const [email, setEmail] = useState("");
  const [role, setRole] = useState("operator");
  const add = useAction(
    (person: { email: string; role: string }) => post<AddedUser>("/users", person),
    (_, person) => person.email === email && setEmail(""),
  );
  return (
    <Group title="People" about="Adding an email that is already here changes that person's role.">
      <form
        className="flex flex-wrap gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          add.mutate({ email, role });
        }}
      >
        <input
          required
          type="email"
          aria-label="Email"
          placeholder="name@example.com"
          value={email}
          onChange={(event) => setEmail(event.target.value)}
          className="field min-w-0 flex-1 basis-52"
        />
        <Select label="Role" value={role} options={ROLES} onChange={setRole} />
        <Button type="submit" busy={add.isPending}>
          Add person
        </Button>
      </form>
      <ErrorNotice error={add.error} />
      <div role="status" className="empty:hidden">
        {add.data?.sign_in_link && (
          <Snippet label={`Send this to ${add.data.user.email}. It works once.`}>{add.data.sign_in_link}</Snippet>
        )}
      </div>
      {!users.data && <Loading query={users} />}
      <ul className="card divide-y empty:hidden">
        {users.data?.map((user) => (
          <li key={user.id} className="flex items-center gap-3 py-1 pr-1 pl-3">
            <span className="flex-1 truncate font-medium">{user.email}</span>
            <span className="text-muted">{ROLES[user.role]}</span>
            <Button
              variant="ghost"
              aria-label={`New link for ${user.email}`}
              onClick={() => add.mutate({ email: user.email, role: user.role })}
            >
              New link
            </Button>
          </li>
        ))}
      </ul>
      <LoadMore list={users} />
    </Group>
  );
}
