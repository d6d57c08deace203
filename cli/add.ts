import type { z } from "zod";
import type { addAgentBody, AddedAgent, AddedUser, addUserBody } from "../lib/contract/access";
import { readSettings } from "../lib/server/settings";
import { callApi } from "./call-api";

export async function addUser(body: z.input<typeof addUserBody>): Promise<void> {
  const { user, token, sign_in_link } = await callApi<AddedUser>(readSettings(process.env), "/users", body);
  const what = token ? "This API token is shown only once" : "This link signs them in once, within 24 hours";
  console.error(`${user.email} has the role ${user.role}. ${what}:`);
  console.log(token ?? sign_in_link);
}

export async function addAgent(body: z.input<typeof addAgentBody>): Promise<void> {
  const { key } = await callApi<AddedAgent>(readSettings(process.env), "/agents", body);
  console.error(`This key for ${body.name} is shown only once:`);
  console.log(key);
}
