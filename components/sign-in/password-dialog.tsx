import { useState, type ReactNode } from "react";
import type { Me } from "@/lib/contract/access";
import { useAction } from "../api/queries";
import { post } from "../api/request";
import { Field } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { toast } from "../ui/toast";

export function PasswordDialog({ me, onClose }: { me: Me; onClose: () => void }): ReactNode {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const save = useAction(
    () => post("/me/password", { password, current_password: current || undefined }),
    () => {
      toast("Password saved");
      onClose();
    },
  );
  return (
    <FormDialog
      title={me.has_password ? "Change your password" : "Set a password"}
      description={
        me.single_sign_on ? "You use single sign-on, so you have no password here." : `For ${me.actor.name}.`
      }
      submitLabel="Save password"
      action={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      {me.has_password && (
        <Field label="Current password">
          {(control) => (
            <input
              {...control}
              type="password"
              autoComplete="current-password"
              value={current}
              onChange={(event) => setCurrent(event.target.value)}
            />
          )}
        </Field>
      )}
      <Field label="New password" hint="At least 8 characters.">
        {(control) => (
          <input
            {...control}
            required
            minLength={8}
            type="password"
            autoComplete="new-password"
            value={password}
            onChange={(event) => setPassword(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
