import { Command } from "commander";
import { expect, onTestFinished, test, vi } from "vitest";
import { anyDatabase, createStore } from "../test/support/stores";
import { addAccessCommands } from "./access-commands";

test("the commands issue, list and revoke credentials, reset a password and deactivate", async () => {
  const store = await createStore(anyDatabase);
  for (const [name, value] of Object.entries(store.env)) vi.stubEnv(name, value);
  const printed = vi.spyOn(console, "log").mockImplementation(() => {});
  vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(async () => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    await store.remove();
  });
  async function run(line: string) {
    const program = new Command().exitOverride().configureOutput({ writeErr() {} });
    addAccessCommands(program);
    printed.mockClear();
    await program.parseAsync(line.split(" "), { from: "user" });
    return printed.mock.calls.map(([text]) => text as string);
  }

  await expect(run("agent add bot --expires-in soon")).rejects.toThrow("number of days");
  const [key] = await run("agent add bot --expires-in 30");
  await run("user add ada@example.com --role operator --token");
  expect(await run("user reset-password Ada@example.com")).toEqual([expect.stringContaining("/sign-in#reset=sbr_")]);
  await run("user deactivate ada@example.com");

  const [[id, kind, hint, expiry, holder] = [], ...others] = (await run("credential list")).map((line) =>
    line.split("\t"),
  );
  expect([kind, hint, holder, others]).toEqual(["agent_key", key!.slice(-4), "bot", []]);
  expect((Date.parse(expiry!) - Date.now()) / 86_400_000).toBeCloseTo(30, 1);
  await run(`credential revoke ${id}`);
  expect(await run("credential list")).toEqual([]);
});
