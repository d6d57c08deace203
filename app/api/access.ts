import {
  addAgentBody,
  addedAgentSchema,
  addedUserSchema,
  addUserBody,
  agentSchema,
  credentialSchema,
  meSchema,
  passwordBody,
  userSchema,
} from "../../lib/contract/access";
import { pageOf, pageQuery } from "../../lib/contract/common";
import { addAgent, listAgents } from "../../lib/server/access/agents";
import { listCredentials, revokeCredential } from "../../lib/server/access/credentials";
import { describeMe, setPassword } from "../../lib/server/access/me";
import { addUser, listUsers } from "../../lib/server/access/users";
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
    handle: ({ body, context, request }) => setPassword(context, body, request.headers),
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
      context.commit((tx) =>
        addUser(tx, context.actor, body, context.settings.publicUrl ?? new URL(request.url).origin),
      ),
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
    handle: ({ body, context }) => context.commit((tx) => addAgent(tx, context.actor, body.name)),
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
    handle: ({ params, context }) => context.commit((tx) => revokeCredential(tx, context.actor, params.id)),
  }),
];
