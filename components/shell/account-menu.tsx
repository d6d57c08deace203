import { useMutation } from "@tanstack/react-query";
import { CircleUser, KeyRound, LogOut } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useMe } from "../api/me";
import { request } from "../api/request";
import { PasswordDialog } from "../sign-in/password-dialog";
import { Button } from "../ui/button";
import { FormDialog } from "../ui/form-dialog";
import { Menu, MenuChoice, MenuItem, MenuLabel, MenuSeparator } from "../ui/menu";
import { preference, setPreference } from "../ui/preferences";
import { forgetDrafts } from "../ui/use-draft";

export function AccountMenu(): ReactNode {
  const me = useMe();
  const [editsPassword, setEditsPassword] = useState(false);
  const signOut = useMutation({
    mutationFn: () => request("POST", "/api/auth/sign-out", {}),
    onSuccess() {
      forgetDrafts();
      location.assign("/sign-in");
    },
  });
  return (
    <>
      <Menu trigger={<Button variant="ghost" icon={CircleUser} aria-label="Account" title="Account" />}>
        <MenuLabel>
          {me.actor.name} · {me.actor.role}
        </MenuLabel>
        <MenuSeparator />
        <Preference name="theme" label="Theme" options={{ system: "System", light: "Light", dark: "Dark" }} />
        <Preference name="shortcuts" label="Single-key shortcuts" options={{ on: "On", off: "Off" }} />
        <MenuSeparator />
        <MenuItem onSelect={() => setEditsPassword(true)}>
          <KeyRound /> {me.has_password ? "Change password" : "Set a password"}
        </MenuItem>
        <MenuItem onSelect={() => signOut.mutate()}>
          <LogOut /> Sign out
        </MenuItem>
      </Menu>
      {editsPassword && <PasswordDialog me={me} onClose={() => setEditsPassword(false)} />}
      {signOut.error && (
        <FormDialog
          title="You are still signed in"
          description="Signing out did not work."
          submitLabel="Try again"
          action={signOut}
          onSubmit={() => signOut.mutate()}
          onClose={signOut.reset}
        />
      )}
    </>
  );
}

interface PreferenceProps {
  name: Parameters<typeof preference>[0];
  label: string;
  options: Record<string, string>;
}

function Preference({ name, label, options }: PreferenceProps): ReactNode {
  return (
    <MenuChoice
      label={label}
      options={options}
      value={preference(name)}
      onChange={(value) => setPreference(name, value)}
    />
  );
}
