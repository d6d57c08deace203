import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { freePort } from "../scripts/lib/postgres.js";
import { Supervised } from "./supervised";

export function findNginx(): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"];
  return folders.map((folder) => join(folder, "nginx")).find(existsSync);
}

/** As in docs/deployment.md, but it never rests a replica that failed, so that each fault meets traffic. */
export async function startNginx(program: string, folder: string, ports: number[]): Promise<string> {
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path temporary;`);
  const config = `
    daemon off; master_process off; pid nginx.pid; error_log stderr crit;
    events { worker_connections 4096; }
    http {
      access_log off; ${temporary.join(" ")}
      upstream signalbox { ${ports.map((each) => `server 127.0.0.1:${each} max_fails=0;`).join(" ")} keepalive 64; }
      server {
        listen 127.0.0.1:${port};
        location / {
          proxy_pass http://signalbox;
          proxy_http_version 1.1;
          proxy_set_header Connection "";
          proxy_set_header X-Request-Id $request_id;
          proxy_buffering off;
        }
      }
    }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  const args = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  new Supervised(program, args, { cwd: folder, env: {}, log: join(folder, "nginx.log") });
  return `http://127.0.0.1:${port}`;
}
