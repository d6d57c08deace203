"use client";

import { useMutation } from "@tanstack/react-query";
import { ArrowRight, Clock } from "lucide-react";
import { useSyncExternalStore, type ReactNode, type SyntheticEvent } from "react";
import type { Me, SignInOptions } from "@/lib/contract/access";
import { useSignInOptions } from "../api/queries";
import { get, post, request } from "../api/request";
import { Logo } from "../shell/logo";
import { Button } from "../ui/button";
import { Field } from "../ui/fields";
import { ErrorNotice, Notice } from "../ui/notice";
import { DEMO_HINTS } from "./demo-hints";

export function SignInPage(): ReactNode {
  const options = useSignInOptions();
  const token = useSyncExternalStore(onHashChange, linkToken, () => null);
  const ended = useSyncExternalStore(onHashChange, sessionEnded, () => false);
  const people = options.data?.demo_people;
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center gap-6 px-4 pt-[14dvh] pb-8">
      <Logo />
      {!options.isPending && (
        <div className="card w-full space-y-4 rounded-xl p-6 shadow-sm">
          {ended && (
            <Notice role="status" tone="accent" icon={Clock} title="Your session has ended">
              <p>Sign in to go back to where you were. What you were typing is kept.</p>
            </Notice>
          )}
          {token ? (
            <WithLink key={token} token={token} />
          ) : people ? (
            <AsDemoPerson people={people} />
          ) : (
            <WithPassword />
          )}
        </div>
      )}
    </main>
  );
}

// The token is in the fragment, which a browser never sends, so fetching the link cannot spend it.
function linkToken(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

function sessionEnded(): boolean {
  return new URLSearchParams(location.search).has("ended");
}

function onHashChange(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

/** Goes back to the page that asked for a sign-in, but never to another site. */
function enter(): void {
  const next = new URLSearchParams(location.search).get("next") ?? "/";
  location.replace(location.origin + (next.startsWith("/") ? next : "/"));
}

function valuesOf(event: SyntheticEvent<HTMLFormElement>): object {
  event.preventDefault();
  return Object.fromEntries(new FormData(event.currentTarget));
}

function Heading({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1">
      <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
      <p className="text-muted">{children}</p>
    </div>
  );
}

function WithPassword(): ReactNode {
  const signIn = useMutation({
    mutationFn: (values: object) => request("POST", "/api/auth/sign-in/email", values),
    onSuccess: enter,
  });
  return (
    <form className="space-y-4" onSubmit={(event) => signIn.mutate(valuesOf(event))}>
      <Heading title="Sign in">Supervise your agents.</Heading>
      <Field label="Email">
        {(control) => <input {...control} required autoFocus name="email" type="email" autoComplete="username" />}
      </Field>
      <Field label="Password">
        {(control) => <input {...control} required name="password" type="password" autoComplete="current-password" />}
      </Field>
      <ErrorNotice error={signIn.error} />
      <Button type="submit" variant="primary" busy={signIn.isPending} className="w-full">
        Sign in
      </Button>
      <p className="text-xs text-muted">
        No password? Ask an admin for a sign-in link, or run <code>signalbox user add EMAIL --role ROLE</code> on the
        server.
      </p>
    </form>
  );
}

function WithLink({ token }: { token: string }): ReactNode {
  const signIn = useMutation({
    mutationFn: () => request("POST", "/api/auth/sign-in/link", { token }).then(() => get<Me>("/me")),
    onSuccess: (me) => me.has_password && enter(),
  });
  if (signIn.data?.has_password === false) return <OfferPassword me={signIn.data} />;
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
