import type { ReactNode, SyntheticEvent } from "react";
import { Field } from "../ui/fields";

/** The page that asked for a sign-in. */
export function nextPath(): string {
  const next = new URLSearchParams(location.search).get("next") ?? "/";
  return next.startsWith("/") ? next : "/";
}

/** The path follows our own origin, so it can name no other site. */
export function enter(): void {
  location.replace(location.origin + nextPath());
}

export function valuesOf(event: SyntheticEvent<HTMLFormElement>): object {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget));
}

export function Heading({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1">
      <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
      <p className="text-muted">{children}</p>
    </div>
  );
}

export function NewPassword(): ReactNode {
  return (
    <Field label="New password" hint="At least 8 characters.">
      {(control) => (
        <input
          {...control}
          required
          autoFocus
          minLength={8}
          name="password"
          type="password"
          autoComplete="new-password"
        />
      )}
    </Field>
  );
}
