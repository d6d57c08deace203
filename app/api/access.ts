import {
  addAgentBody,
  addedAgentSchema,
  addedUserSchema,
  addUserBody,
  agentSchema,
  credentialSchema,
  invitationSchema,
  issuedLinkSchema,
  meSchema,
  passwordBody,
  roleBody,
  userSchema,
} from "../../lib/contract/access";
import { pageOf, pageQuery } from "../../lib/contract/common";
import { addAgent, listAgents } from "../../lib/server/access/agents";
import { listCredentials, revokeCredential } from "../../lib/server/access/credentials";
import { deactivateUser, reactivateUser } from "../../lib/server/access/deactivation";
import { withRetryAfter } from "../../lib/server/access/guesses";
import { listInvitations, resendInvitation, revokeInvitation } from "../../lib/server/access/invitations";
import { describeMe } from "../../lib/server/access/me";
import { issueResetLink, setPassword } from "../../lib/server/access/passwords";
import { consoleUrl } from "../../lib/server/access/same-origin";
import { addUser, listUsers, setRole } from "../../lib/server/access/users";
import { ADMINS, AUDITORS, PEOPLE, PEOPLE_AND_AGENTS, route } from "../../lib/server/http/route";

export const accessRoutes = [
  route({
    method: "GET",
    path: "/me",
    summary: "See who is calling, and the policy in force",
    roles: PEOPLE_AND_AGENTS,
    response: meSchema,
    handle: ({ context }) => describeMe(context.database, context),
  }),
  route({
    method: "POST",
    path: "/me/password",
    summary: "Set your own password",
    roles: PEOPLE,
    body: passwordBody,
    response: meSchema,
    secret: true,
    handle: ({ body, context, request }) => setPassword(context, body, request).catch(withRetryAfter),
  }),
  route({
    method: "GET",
    path: "/users",
    summary: "List people",
    roles: AUDITORS,
    query: pageQuery,
    response: pageOf(userSchema),
    handle: ({ query, context }) => listUsers(context.database, query),
  }),
  route({
    method: "POST",
    path: "/users",
    summary: "Add a person or set their role, and issue a sign-in link or an API token",
    roles: ADMINS,
    body: addUserBody,
    response: addedUserSchema,
    status: 201,
    secret: true,
    handle: ({ body, context, request }) =>
      context.commit((tx) => addUser(tx, context.actor, body, consoleUrl(context.settings, request))),
  }),
  route({
    method: "POST",
    path: "/users/{id}/role",
    summary: "Give a person another role",
    roles: ADMINS,
    body: roleBody,
    response: userSchema,
    handle: ({ params, body, context }) => context.commit((tx) => setRole(tx, context.actor, params.id, body.role)),
  }),
  route({
    method: "POST",
    path: "/users/{id}/deactivate",
    summary: "End a person's sessions, streams, tokens, links and standing approvals, and keep them out",
    roles: ADMINS,
    response: userSchema,
    handle: ({ params, context }) => context.commit((tx) => deactivateUser(tx, context, params.id)),
  }),
  route({
    method: "POST",
    path: "/users/{id}/reactivate",
    summary: "Let a deactivated person sign in again",
    roles: ADMINS,
    response: userSchema,
    handle: ({ params, context }) => context.commit((tx) => reactivateUser(tx, context, params.id)),
  }),
  route({
    method: "POST",
    path: "/users/{id}/password-reset",
    summary: "Issue a one-time link with which a person sets a new password",
    roles: ADMINS,
    response: issuedLinkSchema,
    status: 201,
    secret: true,
    handle: ({ params, context, request }) =>
      context.commit((tx) => issueResetLink(tx, context, params.id, consoleUrl(context.settings, request))),
  }),
  route({
    method: "GET",
    path: "/invitations",
    summary: "List people who were invited and have not yet signed in",
    roles: AUDITORS,
    query: pageQuery,
    response: pageOf(invitationSchema),
    handle: ({ query, context }) => listInvitations(context.database, query),
  }),
  route({
    method: "POST",
    path: "/invitations/{user_id}/resend",
    summary: "Issue a new link for an invited person, in place of the earlier ones",
    roles: ADMINS,
    response: issuedLinkSchema,
    status: 201,
    secret: true,
    handle: ({ params, context, request }) =>
      context.commit((tx) =>
        resendInvitation(tx, context.actor, params.user_id, consoleUrl(context.settings, request)),
      ),
  }),
  route({
    method: "POST",
    path: "/invitations/{user_id}/revoke",
    summary: "Revoke an invited person's links",
    roles: ADMINS,
    response: userSchema,
    handle: ({ params, context }) => context.commit((tx) => revokeInvitation(tx, context.actor, params.user_id)),
  }),
  route({
    method: "GET",
    path: "/agents",
    summary: "List agents",
    roles: AUDITORS,
    query: pageQuery,
    response: pageOf(agentSchema),
    handle: ({ query, context }) => listAgents(context.database, query),
  }),
  route({
    method: "POST",
    path: "/agents",
    summary: "Add an agent, or issue one more key for it",
    roles: ADMINS,
    body: addAgentBody,
    response: addedAgentSchema,
    status: 201,
    secret: true,
    handle: ({ body, context }) => context.commit((tx) => addAgent(tx, context.actor, body.name, body.expires_at)),
  }),
  route({
    method: "GET",
    path: "/credentials",
    summary: "List agent keys, API tokens and sign-in links, without their secrets",
    roles: AUDITORS,
    query: pageQuery,
    response: pageOf(credentialSchema),
    handle: ({ query, context }) => listCredentials(context.database, query),
  }),
  route({
    method: "POST",
    path: "/credentials/{id}/revoke",
    summary: "Revoke a key, a token or a link",
    roles: ADMINS,
    response: credentialSchema,
    handle: ({ params, context }) =>
      context.commit((tx) => {
        tx.afterCommit(() => context.changes.announceAccessEnded());
        return revokeCredential(tx, context.actor, params.id);
      }),
  }),
];
