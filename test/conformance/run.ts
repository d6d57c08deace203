import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runSignalbox, spawnSignalbox } from "../support/cli";
import { createClient } from "../support/client";
import { anyDatabase, createStore } from "../support/stores";
import { setScene } from "./scene";

const SCHEMATHESIS = "schemathesis==4.32.5";

/** All but the last make the server connect to another host. That one's answer never ends. */
const LEFT_OUT = [
  "post /channels",
  "put /channels/{id}",
  "post /channels/{id}/test",
  "post /deliveries/{id}/redeliver",
  "post /model/test",
  "get /events",
];

type Document = { paths: Record<string, Record<string, { description?: string }>> };

/** The operations that a role may call. Any other would only ever answer 403. */
function documentFor(role: string, document: Document): Document {
  const paths = Object.entries(document.paths).map(([path, operations]) => {
    const kept = Object.entries(operations).filter(
      ([method, { description = role }]) =>
        description.includes(role) && !LEFT_OUT.includes(`${method} ${path.replace("/api/v1", "")}`),
    );
    return [path, Object.fromEntries(kept)];
  });
  return { ...document, paths: Object.fromEntries(paths) };
}

/** On a new server, which has no channel and no model. */
async function conforms(role: "admin" | "agent") {
  const { env, remove } = await createStore(anyDatabase);
  const cwd = env.SIGNALBOX_DATA_DIR;
  const issue = async (...args: string[]) => (await runSignalbox(args, env, cwd)).stdout.trim();
  const tokens = {
    admin: await issue("user", "add", "admin@example.com", "--role", "admin", "--token"),
    agent: await issue("agent", "add", "agent"),
  };
  const server = spawnSignalbox(["serve", "--port", "0"], { ...env, SIGNALBOX_LOG_LEVEL: "warn" }, cwd);
  try {
    const url = await server.printed(/http:\/\/127\.0\.0\.1:\d+/);
    const admin = createClient(url, tokens.admin);
    const scene = await setScene(admin, createClient(url, tokens.agent));
    writeFileSync(
      join(cwd, "openapi.json"),
      JSON.stringify(documentFor(role, (await admin.get("/openapi.json")).body)),
    );

    const tool = ["-m", "uv", "tool", "run", "--quiet", "--python", process.env.PYTHON!, SCHEMATHESIS];
    const config = ["--config-file", join(import.meta.dirname, "schemathesis.toml")];
    const target = ["openapi.json", "--url", url, "--header", `Authorization: Bearer ${tokens[role]}`];
    const extent = ["--phases", "coverage,fuzzing", "--max-examples", "30", ...process.argv.slice(2)];
    const child = spawn(process.env.PYTHON!, [...tool, ...config, "run", ...target, ...extent], {
      cwd,
      stdio: "inherit",
      env: {
        ...process.env,
        PYTHONDONTWRITEBYTECODE: "1",
        SCHEMATHESIS_HOOKS: join(import.meta.dirname, "hooks.py"),
        CONFORMANCE_SCENE: JSON.stringify(scene),
      },
    });
    const [code] = await once(child, "close");
    return code === 0 && (await admin.get("/me")).status === 200;
  } finally {
    console.error((await server.stop()).stderr);
    await remove();
  }
}

const outcomes = [await conforms("admin"), await conforms("agent")];
if (outcomes.includes(false)) process.exitCode = 1;
