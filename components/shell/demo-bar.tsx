import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import type { ReactNode } from "react";
import { useMe } from "../api/me";
import { useSignInOptions } from "../api/queries";
import { request } from "../api/request";
import { DEMO_HINTS } from "../sign-in/demo-hints";

/** The demo's switch between roles. A real server offers no people here, so it draws nothing. */
export function DemoBar(): ReactNode {
  const { actor } = useMe();
  const people = useSignInOptions().data?.demo_people;
  const become = useMutation({
    mutationFn: (email: string) => request("POST", "/api/auth/demo", { email }),
    onSuccess: () => location.reload(),
  });
  const current = people?.find((person) => person.email === actor.name);
  if (!people) return null;
  return (
    <div className="flex shrink-0 items-center gap-3 border-b bg-accent-soft px-4 py-1 text-xs">
      <span className="font-semibold text-accent">Demo</span>
      {become.error ? (
        <p role="alert">{become.error.message}</p>
      ) : (
        <p className="truncate max-lg:hidden">{current && DEMO_HINTS[current.role]}</p>
      )}
      <div role="group" aria-label="Act as" className="ml-auto flex">
        {people.map((person) => (
          <button
            key={person.email}
            type="button"
            aria-pressed={person === current}
            onClick={() => become.mutate(person.email)}
            className={clsx(
              "h-7 rounded-md px-2 font-medium capitalize",
              person === current ? "bg-solid text-on-solid" : "text-accent hover:bg-surface",
            )}
          >
            {person.role}
          </button>
        ))}
      </div>
    </div>
  );
}
