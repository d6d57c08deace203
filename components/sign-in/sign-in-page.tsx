"use client";

import { useMutation } from "@tanstack/react-query";
import { ArrowRight, Clock } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import type { Me, SignInOptions } from "@/lib/contract/access";
import { useSignInOptions } from "../api/queries";
import { get, post, request } from "../api/request";
import { Logo } from "../shell/logo";
import { Button } from "../ui/button";
import { Field } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/notice";
import { DEMO_HINTS } from "./demo-hints";
import { enter, Heading, NewPassword, valuesOf } from "./parts";
import { ResetPassword } from "./reset-password";
import { WithProvider } from "./with-provider";

export function SignInPage(): ReactNode {
  const options = useSignInOptions();
  // A link's token is in the fragment, which a browser never sends, so fetching the link cannot spend it.
  const fragment = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => "",
  );
  const { token, reset } = Object.fromEntries(new URLSearchParams(fragment));
  // When the console sends someone here, the address changes only after the first render. A store is read again then.
  const hasEnded = useSyncExternalStore(
    onHashChange,
    () => new URLSearchParams(location.search).has("ended"),
    () => false,
  );
  const people = options.data?.demo_people;
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center gap-6 px-4 pt-[14dvh] pb-8">
      <Logo />
      {!options.isPending && (
        <div className="card w-full space-y-4 rounded-xl p-6 shadow-sm">
          {hasEnded && (
            <Notice role="status" tone="accent" icon={Clock} title="Your session has ended">
              <p>Sign in to go back to where you were. What you were typing is kept.</p>
            </Notice>
          )}
          {!token && !reset && <ErrorNotice error={options.error} />}
          {token ? (
            <WithLink key={token} token={token} />
          ) : reset ? (
            <ResetPassword key={reset} token={reset} />
          ) : people ? (
            <AsDemoPerson people={people} />
          ) : (
            <WithPassword provider={options.data?.single_sign_on?.name} />
          )}
        </div>
      )}
    </main>
  );
}

function onHashChange(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

function WithPassword({ provider }: { provider: string | undefined }): ReactNode {
  const signIn = useMutation({
    mutationFn: (values: object) => request("POST", "/api/auth/sign-in/email", values),
    onSuccess: enter,
  });
  return (
    <form className="space-y-4" onSubmit={(event) => signIn.mutate(valuesOf(event))}>
      <Heading title="Sign in">Supervise your agents.</Heading>
      {provider && <WithProvider name={provider} />}
      <Field label="Email">
        {(control) => (
          <input {...control} required autoFocus={!provider} name="email" type="email" autoComplete="username" />
        )}
      </Field>
      <Field label="Password">
        {(control) => <input {...control} required name="password" type="password" autoComplete="current-password" />}
      </Field>
      <ErrorNotice error={signIn.error} />
      <Button type="submit" variant={provider ? "plain" : "primary"} busy={signIn.isPending} className="w-full">
        Sign in
      </Button>
      <p className="text-xs text-muted">
        No password, or forgot it? Ask an admin for a link, or run <code>signalbox user reset-password EMAIL</code> on
        the server.
      </p>
    </form>
  );
}

function lacksPassword(me: Me): boolean {
  return !me.has_password && !me.single_sign_on;
}

function WithLink({ token }: { token: string }): ReactNode {
  const signIn = useMutation({
    mutationFn: () => request("POST", "/api/auth/sign-in/link", { token }).then(() => get<Me>("/me")),
    onSuccess: (me) => !lacksPassword(me) && enter(),
  });
  if (signIn.data && lacksPassword(signIn.data)) return <OfferPassword me={signIn.data} />;
  return (
    <>
      <Heading title="Welcome to Signalbox">This link signs you in once.</Heading>
      <ErrorNotice error={signIn.error} />
      <Button variant="primary" busy={signIn.isPending} onClick={() => signIn.mutate()} className="w-full">
        Sign in
      </Button>
      {signIn.error && (
        <a href="/sign-in" className="link block text-center">
          Use a password instead
        </a>
      )}
    </>
  );
}

function OfferPassword({ me }: { me: Me }): ReactNode {
  const save = useMutation({ mutationFn: (values: object) => post("/me/password", values), onSuccess: enter });
  return (
    <form className="space-y-4" onSubmit={(event) => save.mutate(valuesOf(event))}>
      <Heading title="Set a password">
        You are signed in as {me.actor.name}. With a password, you need no link next time.
      </Heading>
      <input hidden readOnly autoComplete="username" value={me.actor.name} />
      <NewPassword />
      <ErrorNotice error={save.error} />
      <div className="flex justify-end gap-2">
        <Button onClick={enter}>Not now</Button>
        <Button type="submit" variant="primary" busy={save.isPending}>
          Save password
        </Button>
      </div>
    </form>
  );
}

function AsDemoPerson({ people }: { people: NonNullable<SignInOptions["demo_people"]> }): ReactNode {
  const signIn = useMutation({
    mutationFn: (email: string) => request("POST", "/api/auth/demo", { email }),
    onSuccess: enter,
  });
  return (
    <>
      <Heading title="Try Signalbox">
        Example agents are at work, and some are stuck. Pick a role; you can switch at any time.
      </Heading>
      <ul className="card divide-y overflow-hidden">
        {people.map(({ email, role }) => (
          <li key={email}>
            <button
              type="button"
              onClick={() => signIn.mutate(email)}
              className="flex w-full items-center gap-3 px-3 py-2.5 text-left -outline-offset-2 hover:bg-subtle"
            >
              <span className="flex-1">
                <span className="block font-medium">Continue as {role}</span>
                <span className="text-xs text-muted">{DEMO_HINTS[role]}</span>
              </span>
              <ArrowRight className="text-muted" />
            </button>
          </li>
        ))}
      </ul>
      <ErrorNotice error={signIn.error} />
    </>
  );
}
