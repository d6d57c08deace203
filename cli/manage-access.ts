import type { AgentView, CredentialView, IssuedLink, UserView } from "../lib/contract/access";
import type { Page } from "../lib/contract/common";
import { readSettings } from "../lib/server/settings";
import { SetupError } from "../lib/server/setup-error";
import { callApi } from "./call-api";

export async function resetPassword(email: string): Promise<void> {
  const { user, link } = await post<IssuedLink>(`/users/${await idOf(email)}/password-reset`);
  console.error(`This link lets ${user.email} set a new password once, within 24 hours:`);
  console.log(link);
}

export async function setActive(email: string, action: "deactivate" | "reactivate"): Promise<void> {
  const user = await post<UserView>(`/users/${await idOf(email)}/${action}`);
  console.error(`${user.email} is ${action}d.`);
}

export async function listCredentials(): Promise<void> {
  const holders = new Map<string | null, string>([
    ...(await all<UserView>("/users")).map(({ id, email }) => [id, email] as const),
    ...(await all<AgentView>("/agents")).map(({ id, name }) => [id, name] as const),
  ]);
  for (const { id, kind, hint, user_id, agent_id, expires_at, revoked_at } of await all<CredentialView>(
    "/credentials",
  )) {
    if (revoked_at || (expires_at && Date.parse(expires_at) <= Date.now())) continue;
    console.log([id, kind, hint, expires_at ?? "never", holders.get(user_id ?? agent_id)].join("\t"));
  }
}

export async function revokeCredential(id: string): Promise<void> {
  const { hint } = await post<CredentialView>(`/credentials/${encodeURIComponent(id)}/revoke`);
  console.error(`The credential that ends in ${hint} is revoked.`);
}

async function idOf(email: string): Promise<string> {
  const user = (await all<UserView>("/users")).find((each) => each.email === email.toLowerCase());
  if (!user) throw new SetupError(`Nobody has the address ${email}.`);
  return user.id;
}

function post<Answer>(path: string): Promise<Answer> {
  return callApi(readSettings(process.env), path, {});
}

async function all<Item>(path: string, cursor = ""): Promise<Item[]> {
  const { data, next_cursor } = await callApi<Page<Item>>(
    readSettings(process.env),
    `${path}?limit=1000&cursor=${cursor}`,
  );
  return next_cursor ? [...data, ...(await all<Item>(path, next_cursor))] : data;
}
