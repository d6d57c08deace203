import { z } from "zod";
import { actorSchema, personRoleSchema } from "../core/actor";
import { name, time } from "../core/fields";
import { policySchema } from "../core/policy";

export const meSchema = z.object({
  actor: actorSchema,
  has_password: z.boolean(),
  single_sign_on: z
    .boolean()
    .meta({ description: "The identity provider signs this person in, so they set no password" }),
  model: z.string().nullable().meta({ description: "The model that reads sentences; null if none is set" }),
  policy: policySchema
    .pick({ version: true, two_person_rule: true, checks: true })
    .meta({ description: "Without its rules, which an agent could steer around" }),
});
export type Me = z.infer<typeof meSchema>;

export const userSchema = z.object({
  id: z.string(),
  email: z.string(),
  role: personRoleSchema,
  created_at: time,
  signed_in_at: time.nullable().meta({ description: "The latest sign-in" }),
  deactivated_at: time.nullable(),
  single_sign_on: z.boolean().meta({ description: "They have signed in through the identity provider" }),
});
export type UserView = z.infer<typeof userSchema>;

export const roleBody = z.object({ role: personRoleSchema });

export const invitationSchema = z.object({
  user_id: z.string(),
  email: z.string(),
  role: personRoleSchema,
  sent_at: time,
  expires_at: time,
});
export type Invitation = z.infer<typeof invitationSchema>;

export const issuedLinkSchema = z.object({ user: userSchema, link: z.string() });
export type IssuedLink = z.infer<typeof issuedLinkSchema>;

const expiry = z.iso
  .datetime({ offset: true })
  .nullish()
  .meta({ description: "When the token or key stops working. By default, only when it is revoked" });

/** For an email that is known, this sets the role and issues a new link or token. */
export const addUserBody = z.object({
  email: z.email().max(320),
  role: personRoleSchema,
  token: z.boolean().default(false).meta({ description: "Issue an API token in place of a sign-in link" }),
  expires_at: expiry,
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
export const addAgentBody = z.object({ name, expires_at: expiry });
export const addedAgentSchema = z.object({ agent: agentSchema, key: z.string() });
export type AddedAgent = z.infer<typeof addedAgentSchema>;

export const credentialSchema = z.object({
  id: z.string(),
  kind: z.enum(["agent_key", "api_token", "sign_in_link", "reset_link"]),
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

export const resetPasswordBody = z.object({ token: z.string(), password: passwordBody.shape.password });

/** `GET /api/auth/options`: how one may sign in here. */
export const signInOptionsSchema = z.object({
  demo_people: z.array(z.object({ email: z.string(), role: personRoleSchema })).nullable(),
  single_sign_on: z.object({ name: z.string() }).optional(),
});
export type SignInOptions = z.infer<typeof signInOptionsSchema>;

/** Why single sign-on sent someone back to `/sign-in?refused=`. */
export type SingleSignOnFailure =
  | "no_group"
  | "unverified_email"
  | "other_account"
  | "deactivated"
  | "invalid_state"
  | "provider_refused"
  | "provider_failed";

/** A message of `GET /events`. With no ids, anything may have changed. */
export const changeSchema = z.object({ run_ids: z.array(z.string()).nullable() });
export type Change = z.infer<typeof changeSchema>;
