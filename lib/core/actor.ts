import { z } from "zod";

export const PERSON_ROLES = ["operator", "reviewer", "auditor", "admin"] as const;
export const personRoleSchema = z.enum(PERSON_ROLES);
export type PersonRole = z.infer<typeof personRoleSchema>;
export type Role = PersonRole | "agent";

export const actorSchema = z.object({
  type: z.enum(["user", "agent", "system"]),
  id: z.string(),
  name: z.string(),
  role: z.enum([...PERSON_ROLES, "agent", "system"]),
});
export type Actor = z.infer<typeof actorSchema>;

export const SYSTEM: Actor = { type: "system", id: "signalbox", name: "Signalbox", role: "system" };

export function mayDecide(actor: Actor): boolean {
  return actor.role === "operator" || mayReview(actor);
}

export function mayReview(actor: Actor): boolean {
  return actor.role === "reviewer" || actor.role === "admin";
}
