import { z } from "zod";
import { actorSchema, personRoleSchema } from "../core/actor";
import { name, time } from "../core/fields";
import { policySchema } from "../core/policy";

export const meSchema = z.object({
  actor: actorSchema,
  has_password: z.boolean(),
  model: z.string().nullable().meta({ description: "The model that reads sentences; null if none is set" }),
  policy: policySchema
    .pick({ version: true, two_person_rule: true, checks: true })
    .meta({ description: "Without its rules, which an agent could steer around" }),
});
export type Me = z.infer<typeof meSchema>;

export const userSchema = z.object({ id: z.string(), email: z.string(), role: personRoleSchema, created_at: time });
export type UserView = z.infer<typeof userSchema>;

/** For an email that is known, this sets the role and issues a new link or token. */
export const addUserBody = z.object({
  email: z.email().max(320),
  role: personRoleSchema,
  token: z.boolean().default(false).meta({ description: "Issue an API token in place of a sign-in link" }),
});
export const addedUserSchema = z.object({
  user: userSchema,
  sign_in_link: z.string().nullable(),
  token: z.string().nullable(),
});
export type AddedUser = z.infer<typeof addedUserSchema>;

export const agentSchema = z.object({ id: z.string(), name: z.string(), created_at: time });
export type AgentView = z.infer<typeof agentSchema>;

/** For a name that is known, this issues one more key. */
export const addAgentBody = z.object({ name });
export const addedAgentSchema = z.object({ agent: agentSchema, key: z.string() });
export type AddedAgent = z.infer<typeof addedAgentSchema>;

export const credentialSchema = z.object({
  id: z.string(),
  kind: z.enum(["agent_key", "api_token", "sign_in_link"]),
  hint: z.string().meta({ description: "The last four characters of the secret" }),
  user_id: z.string().nullable(),
  agent_id: z.string().nullable(),
  created_at: time,
  expires_at: time.nullable(),
  revoked_at: time.nullable().meta({ description: "For a link, also when it was used" }),
});
export type CredentialView = z.infer<typeof credentialSchema>;

export const passwordBody = z.object({
  password: z.string().min(8).max(128),
  current_password: z.string().max(128).nullish().meta({ description: "Needed once a password is set" }),
});

/** `GET /api/auth/options`: how one may sign in here. */
export const signInOptionsSchema = z.object({
  demo_people: z.array(z.object({ email: z.string(), role: personRoleSchema })).nullable(),
});
export type SignInOptions = z.infer<typeof signInOptionsSchema>;

/** A message of `GET /events`. With no ids, anything may have changed. */
export const changeSchema = z.object({ run_ids: z.array(z.string()).nullable() });
export type Change = z.infer<typeof changeSchema>;
