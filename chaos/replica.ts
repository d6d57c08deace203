import { once } from "node:events";
import { connect, createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { packageRoot } from "../lib/package-root";
import { Supervised } from "./supervised";

export interface Replica {
  process: Supervised;
  isUp(): boolean;
  /** Of a relay in front of it, which stays through its restarts. */
  port: number;
  /** The relay cuts this many POSTs off when their answer arrives, which is after their commit. */
  answersToDrop: number;
}

export async function startReplica(env: Record<string, string>, cwd: string, log: string): Promise<Replica> {
  const flags = process.execArgv.filter((flag) => flag === "--liftoff-only");
  const args = [...flags, join(packageRoot, "bin", "signalbox.js"), "serve", "--port", "0"];
  const server = new Supervised(process.execPath, args, { cwd, env, log });
  const ownPort = (): number => Number(/127\.0\.0\.1:(\d+)\n/.exec(server.printed ?? "")?.[1] ?? 0);

  const relay = createServer({ noDelay: true }, (near) => {
    near.on("error", () => {});
    if (ownPort() === 0) return void near.destroy();
    const far = connect({ port: ownPort(), host: "127.0.0.1", noDelay: true }).on("error", () => {});
    let isPost = false;
    near.on("data", (bytes) => void (isPost ||= bytes.subarray(0, 5).toString() === "POST ")).pipe(far);
    far.on("data", (bytes) => {
      if (isPost && replica.answersToDrop > 0) {
        replica.answersToDrop--;
        near.destroy();
      } else near.write(bytes);
      isPost = false;
    });
    near.on("close", () => far.destroy());
    far.on("close", () => near.end());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const { port } = relay.address() as AddressInfo;
  const replica = { process: server, isUp: () => ownPort() !== 0, port, answersToDrop: 0 };
  return replica;
}
