import { useSearchParams } from "next/navigation";
import { withParams } from "../api/request";

type Setter<Name extends string> = (changes: Partial<Record<Name, string>>, mode?: "push" | "replace") => void;

/** Selections and filters, kept in the address. An empty value is one that is not set. */
export function useUrlState<Name extends string>(...names: Name[]): [Record<Name, string>, Setter<Name>] {
  const params = useSearchParams();
  const state = Object.fromEntries(names.map((name) => [name, params.get(name) ?? ""])) as Record<Name, string>;
  return [state, setInUrl];
}

export function setInUrl(changes: Partial<Record<string, string>>, mode: "push" | "replace" = "replace"): void {
  const url = withParams(location.pathname, {
    ...Object.fromEntries(new URLSearchParams(location.search)),
    ...changes,
  });
  if (mode === "push") history.pushState(null, "", url);
  else history.replaceState(null, "", url);
}
