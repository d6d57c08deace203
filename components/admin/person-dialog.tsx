import { useState, type ReactNode } from "react";
import type { AddedUser, UserView } from "@/lib/contract/access";
import type { PersonRole } from "@/lib/core/actor";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { FormDialog } from "../ui/form-dialog";
import { SelectField } from "./inputs";
import { expiryAfter, LIFETIMES } from "./lifetime";

export const ROLES: Record<PersonRole, string> = {
  operator: "Operator",
  reviewer: "Reviewer",
  auditor: "Auditor",
  admin: "Admin",
};
export const MAY = {
  Operator: "Works the queue, changes plans, and approves what is not high risk.",
  Reviewer: "Also approves what is high risk, unless they wrote it.",
  Auditor: "Reads everything, exports and verifies the record. Changes nothing.",
  Admin: "Manages people, keys, policy and channels, and acts as a reviewer and an auditor.",
};

export interface Asked {
  what: "role" | "token" | "uninvite" | "deactivate";
  user: UserView;
  /** The role to start from, if it is not the person's own. */
  role?: PersonRole;
}

interface PersonDialogProps extends Asked {
  onDone: (answer: Partial<AddedUser>) => void;
  onClose: () => void;
}

export function PersonDialog({
  what,
  user,
  role: firstRole = user.role,
  onDone,
  onClose,
}: PersonDialogProps): ReactNode {
  const { id, email } = user;
  const [role, setRole] = useState(firstRole);
  const [lifetime, setLifetime] = useState("90d");
  const { path, body, ...words } = {
    role: {
      path: `/users/${id}/role`,
      body: () => ({ role }),
      title: "Change a role",
      description: `For ${email}. ${user.single_sign_on ? "Their groups set it again at their next sign-in." : "It goes on the record."}`,
      submitLabel: "Change role",
    },
    token: {
      path: "/users",
      body: () => ({ email, role: user.role, token: true, expires_at: expiryAfter(lifetime) }),
      title: "New API token",
      description: `It acts as ${email}, with their role.`,
      submitLabel: "Create token",
    },
    uninvite: {
      path: `/invitations/${id}/revoke`,
      body: () => ({}),
      title: "Revoke an invitation",
      description: `The link for ${email} stops working. You can issue a new one later.`,
      submitLabel: "Revoke invitation",
      danger: true,
    },
    deactivate: {
      path: `/users/${id}/deactivate`,
      body: () => ({}),
      title: "Deactivate a person",
      description: `${email} is signed out everywhere, at once. Their tokens, links and standing approvals end for good. What they did stays on the record.`,
      submitLabel: "Deactivate",
      danger: true,
    },
  }[what];
  const action = useAction(() => post<Partial<AddedUser>>(path, body()), onDone);
  return (
    <FormDialog {...words} action={action} onSubmit={() => action.mutate()} onClose={onClose}>
      {what === "role" && (
        <SelectField
          label="New role"
          hint={MAY[ROLES[role] as keyof typeof MAY]}
          value={role}
          options={ROLES}
          onChange={setRole}
        />
      )}
      {what === "token" && (
        <SelectField<string> label="Works for" value={lifetime} options={LIFETIMES} onChange={setLifetime} />
      )}
    </FormDialog>
  );
}
