import { pageOf, pageQuery } from "../../lib/contract/common";
import { policyBody, policyVersionSchema, trialBody, trialSchema } from "../../lib/contract/policy";
import { policySchema } from "../../lib/core/policy";
import { changePolicy, currentPolicy, listPolicyVersions } from "../../lib/server/access/policy";
import { tryPolicy } from "../../lib/server/access/try-policy";
import { ADMINS, PEOPLE, route } from "../../lib/server/http/route";

export const policyRoutes = [
  route({
    method: "GET",
    path: "/policy",
    summary: "Read the policy",
    roles: PEOPLE,
    response: policySchema,
    handle: ({ context }) => currentPolicy(context.database),
  }),
  route({
    method: "PUT",
    path: "/policy",
    summary: "Change the policy",
    roles: ADMINS,
    body: policyBody,
    response: policySchema,
    handle: ({ body, context }) => changePolicy(context, body),
  }),
  route({
    method: "GET",
    path: "/policy/versions",
    summary: "List the versions of the policy, newest first",
    roles: PEOPLE,
    query: pageQuery,
    response: pageOf(policyVersionSchema),
    handle: ({ query, context }) => listPolicyVersions(context.database, query),
  }),
  route({
    method: "POST",
    path: "/policy/try",
    summary: "See what a draft's rules would have held for approval in past runs. It changes nothing",
    roles: ADMINS,
    body: trialBody,
    response: trialSchema,
    handle: ({ body, context }) => tryPolicy(context, body),
  }),
];
