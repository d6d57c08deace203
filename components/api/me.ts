import { createContext, use } from "react";
import type { Me } from "@/lib/contract/access";

export const MeContext = createContext<Me | null>(null);

/** The person who is signed in. The shell draws no page without one. */
export function useMe(): Me {
  const me = use(MeContext);
  if (me === null) throw new Error("useMe needs the shell around it");
  return me;
}
