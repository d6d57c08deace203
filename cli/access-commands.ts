import { InvalidArgumentError, Option, type Command } from "commander";
import { PERSON_ROLES, type PersonRole } from "../lib/core/actor";

const DAY_MS = 86_400_000;

/** Its value is the time of expiry. */
function expiresOption(what: string): Option {
  return new Option("--expires-in <days>", `how long the ${what} works (default: until it is revoked)`).argParser(
    (text) => {
      const days = Number(text);
      if (!(days > 0 && days <= 3650)) throw new InvalidArgumentError("Expected a number of days, up to 3650.");
      return new Date(Date.now() + days * DAY_MS).toISOString();
    },
  );
}

export function addAccessCommands(program: Command): void {
  const user = program.command("user").description("Manage people");
  user
    .command("add")
    .description("Add a person or set their role, and print a one-time sign-in link")
    .argument("<email>")
    .addOption(new Option("--role <role>", "what they may do").choices(PERSON_ROLES).makeOptionMandatory())
    .option("--token", "print an API token in place of the link")
    .addOption(expiresOption("token"))
    .action(
      async (email: string, { expiresIn, ...options }: { role: PersonRole; token?: boolean; expiresIn?: string }) =>
        (await import("./add")).addUser({ email, ...options, expires_at: expiresIn }),
    );
  user
    .command("reset-password")
    .description("Print a one-time link with which a person sets a new password")
    .argument("<email>")
    .action(async (email: string) => (await import("./manage-access")).resetPassword(email));
  user
    .command("deactivate")
    .description("End a person's sessions, tokens, links and standing approvals, and keep them out")
    .argument("<email>")
    .action(async (email: string) => (await import("./manage-access")).setActive(email, "deactivate"));
  user
    .command("reactivate")
    .description("Let a deactivated person sign in again")
    .argument("<email>")
    .action(async (email: string) => (await import("./manage-access")).setActive(email, "reactivate"));

  const agent = program.command("agent").description("Manage agents");
  agent
    .command("add")
    .description("Add an agent, or issue one more key for it, and print the key")
    .argument("<name>")
    .addOption(expiresOption("key"))
    .action(async (name: string, { expiresIn }: { expiresIn?: string }) =>
      (await import("./add")).addAgent({ name, expires_at: expiresIn }),
    );

  const credential = program.command("credential").description("Manage agent keys, API tokens and links");
  credential
    .command("list")
    .description("Print those that work: id, kind, last four characters, expiry and holder, with tabs between")
    .action(async () => (await import("./manage-access")).listCredentials());
  credential
    .command("revoke")
    .description("Revoke one, at once")
    .argument("<id>", "as `credential list` prints it")
    .action(async (id: string) => (await import("./manage-access")).revokeCredential(id));
}
