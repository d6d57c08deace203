import { expect, type BrowserContext, type Page } from "@playwright/test";
import { readServerFile } from "../../cli/server-file";
import type { PersonRole } from "../../lib/core/actor";
import { runSignalbox, spawnSignalbox } from "../../test/support/cli";
import { createClient } from "../../test/support/client";
import { createStore, type DatabaseKind } from "../../test/support/stores";

const ADDRESS = /(?<=is at )http:\S+(?=\n)/;

export type Served = Awaited<ReturnType<typeof serve>>;

/** `signalbox serve` on an empty store, and the commands that an admin would run beside it. */
export async function serve(database: DatabaseKind, settings: Record<string, string> = {}) {
  const store = await createStore(database);
  const env = { ...store.env, ...settings };
  let server = spawnSignalbox(["serve", "--port", "0"], env);
  const url = await server.printed(ADDRESS);
  const { port } = new URL(url);

  async function lastLine(...args: string[]) {
    const { code, stdout, stderr } = await runSignalbox(args, { ...env, PORT: port });
    expect(code, stderr).toBe(0);
    return stdout.trim().split("\n").at(-1)!;
  }

  /** The request that the command would pass to the server of an embedded store, without the cost of its process. */
  async function asOwner(path: string, body: object) {
    const reply = await createClient(url, readServerFile(env.SIGNALBOX_DATA_DIR)!.ownerToken).post(path, body);
    expect(reply.status, reply.text).toBe(201);
    return reply.body;
  }

  async function addUser(role: PersonRole, name: string, token: boolean): Promise<string> {
    const email = `${name}@example.com`;
    if (database === "postgres") return lastLine("user", "add", email, "--role", role, ...(token ? ["--token"] : []));
    return (await asOwner("/users", { email, role, token }))[token ? "token" : "sign_in_link"];
  }

  return {
    url,
    linkFor: (role: PersonRole, name: string = role) => addUser(role, name, false),
    tokenFor: (role: PersonRole, name: string) => addUser(role, name, true),
    keyFor: async (name: string): Promise<string> =>
      database === "postgres" ? lastLine("agent", "add", name) : (await asOwner("/agents", { name })).key,
    async whileDown(look: () => Promise<void>) {
      await server.stop();
      await look();
      server = spawnSignalbox(["serve", "--port", port], env);
      await server.printed(ADDRESS);
    },
    async stop() {
      await server.stop();
      await store.remove();
    },
  };
}

export async function demo() {
  const server = spawnSignalbox(["demo", "--port", "0"]);
  return { url: await server.printed(ADDRESS), stop: () => server.stop() };
}

/** What the button of a link's page does. That page has tests of its own, and costs two loads. */
export async function signIn(context: BrowserContext, link: string) {
  const { origin, hash } = new URL(link);
  const data = { token: hash.split("=")[1] };
  await expect(await context.request.post(`${origin}/api/auth/sign-in/link`, { data, headers: { origin } })).toBeOK();
}

export async function signInByLink(page: Page, link: string) {
  await signIn(page.context(), link);
  await page.goto(new URL(link).origin);
  await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();
}
