import { useMe } from "../api/me";

/** An auditor reads these pages too, and is shown no control that changes anything. */
export function useIsAdmin(): boolean {
  return useMe().actor.role === "admin";
}
