import type { JsonObject } from "@/lib/core/json";
import { localTime } from "./days";

const credentialOf = ({ kind }: JsonObject): string =>
  kind === "sign_in_link" ? "a sign-in link" : kind === "agent_key" ? "an agent key" : "an API token";

const stoppedBy = ({ tool }: JsonObject): string => (tool ? `every call of ${tool}` : "every run");

function channelOf({ kind }: JsonObject, { name }: JsonObject): string {
  return `the ${kind === "slack" ? "Slack" : kind} channel${typeof name === "string" ? ` “${name}”` : ""}`;
}

function grant({ tool, run_id, until }: JsonObject, { condition, agent }: JsonObject): string {
  const limits = [
    condition && `where ${condition}`,
    agent && `by the agent ${agent}`,
    run_id && "in one run",
    typeof until === "string" && `until ${localTime(until)}`,
  ];
  return [`gave a standing approval for calls of ${tool}`, ...limits.filter(Boolean)].join(", ");
}

export const OF_SYSTEM: Record<string, (data: JsonObject, content: JsonObject) => string> = {
  "user.added": ({ email, role }) => `added ${email} as ${role}`,
  "user.role_changed": ({ email, role, previous_role }) =>
    `changed the role of ${email} from ${previous_role} to ${role}`,
  "user.signed_in": () => "signed in",
  "user.password_set": () => "set their password",
  "agent.added": ({ name }) => `added the agent ${name}`,
  "credential.issued": (data) => `issued ${credentialOf(data)}`,
  "credential.revoked": (data) => `revoked ${credentialOf(data)}`,
  "policy.changed": ({ policy_version, two_person_rule }) =>
    `changed the policy to version ${policy_version}; the two-person rule is ${two_person_rule ? "on" : "off"}`,
  "stop.placed": (data) => `stopped ${stoppedBy(data)}`,
  "stop.lifted": (data) => `lifted the stop on ${stoppedBy(data)}`,
  "standing_approval.granted": grant,
  "standing_approval.revoked": ({ tool }) => `revoked a standing approval for calls of ${tool}`,
  "channel.added": (data, content) => `added ${channelOf(data, content)}`,
  "channel.changed": (data, content) => `changed ${channelOf(data, content)}`,
  "channel.removed": (data, content) => `removed ${channelOf(data, content)}`,
  "delivery.redelivered": () => "had a notification sent again",
};
