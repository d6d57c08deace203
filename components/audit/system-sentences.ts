import { isJsonObject, type JsonObject } from "@/lib/core/json";
import { conditionInWords } from "../review/condition-words";
import { localTime } from "./days";

const CREDENTIALS: Record<string, string> = {
  agent_key: "an agent key",
  api_token: "an API token",
  sign_in_link: "a sign-in link",
  reset_link: "a link to reset a password",
};

const SIGN_IN_METHODS: Record<string, string> = {
  password: " with a password",
  link: " with a link",
  reset: " with a link to reset the password",
  oidc: " through single sign-on",
};

const REFUSED_BECAUSE: Record<string, string> = {
  wrong_password: "the password was wrong",
  unknown_person: "nobody has that address",
  throttled: "there were too many tries",
  invalid_link: "the link was used, revoked, expired or unknown",
  deactivated: "the person is deactivated",
  no_group: "none of their groups gives a role",
  unverified_email: "the provider gave no verified address",
  other_account: "the address belongs to another account at the provider",
  invalid_state: "it had expired, or began in another browser",
  provider_refused: "the provider turned it down",
  provider_failed: "the provider's answer could not be used",
};

const credentialOf = ({ kind }: JsonObject): string => CREDENTIALS[String(kind)] ?? "a credential";
const methodOf = ({ method }: JsonObject): string => SIGN_IN_METHODS[String(method)] ?? "";
const personOf = ({ user_id }: JsonObject): string => `the person with the id ${user_id}`;
const inWords = (code: unknown): string => String(code).replaceAll("_", " ");

function refusedSignIn(data: JsonObject): string {
  const why = REFUSED_BECAUSE[String(data.cause)] ?? inWords(data.cause);
  return `refused a sign-in${methodOf(data)}${data.user_id ? ` by ${personOf(data)}` : ""}: ${why}`;
}

function exported({ format, content }: JsonObject, { filters }: JsonObject): string {
  const filtered = isJsonObject(filters) && Object.keys(filters).length > 0;
  const what = filtered ? "part of the record" : "the record";
  return `exported ${what} as ${format === "csv" ? "CSV" : "JSON Lines"}${content ? "" : ", without content"}`;
}

const stoppedBy = ({ tool }: JsonObject): string => (tool ? `every call of ${tool}` : "every run");

function channelOf({ kind }: JsonObject, { name }: JsonObject): string {
  return `the ${kind === "slack" ? "Slack" : kind} channel${typeof name === "string" ? ` “${name}”` : ""}`;
}

function grant({ tool, run_id, until }: JsonObject, { condition, agent }: JsonObject): string {
  const limits = [
    agent && `by the agent ${agent}`,
    run_id && "in one run",
    typeof until === "string" && `until ${localTime(until)}`,
    typeof condition === "string" && `where ${conditionInWords(condition) ?? condition}`,
  ];
  return [`gave a standing approval for calls of ${tool}`, ...limits.filter(Boolean)].join(", ");
}

export const OF_SYSTEM: Record<string, (data: JsonObject, content: JsonObject) => string> = {
  "user.added": ({ email, role }) => `added ${email} as ${role}`,
  "user.role_changed": ({ email, role, previous_role }) =>
    `changed the role of ${email} from ${previous_role} to ${role}`,
  "user.deactivated": (data) => `deactivated ${personOf(data)}`,
  "user.reactivated": (data) => `reactivated ${personOf(data)}`,
  "user.signed_in": (data) => `signed in${data.method === "oidc" ? methodOf(data) : ""}`,
  "user.signed_out": () => "signed out",
  "user.sign_in_refused": refusedSignIn,
  "access.refused": ({ method, route, code }) => `was refused ${method} ${route}: ${inWords(code)}`,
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
  "audit.exported": exported,
  "log.key_changed": () => "began to sign checkpoints with a new key",
};
