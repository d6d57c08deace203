import { useMe } from "../api/me";

/** Whether this person may verify and export the record. */
export function useAudits(): boolean {
  const { role } = useMe().actor;
  return role === "auditor" || role === "admin";
}
