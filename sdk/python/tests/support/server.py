"""A real Signalbox server, and the people who work its queue."""

import os
import subprocess
import time
import uuid
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[4]
SIGNALBOX = ["node", str(ROOT / "bin" / "signalbox.js")]
RUN_SQL = """
const client = new (require("pg").Client)(process.env.TEST_DATABASE_URL);
client.connect().then(() => client.query(process.argv[1])).finally(() => client.end());
"""


def eventually(find, timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not (found := find()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


class Server:
    def __init__(self, folder):
        self._folder = folder
        self._env = {"PATH": os.environ["PATH"], "SIGNALBOX_DATA_DIR": str(folder)}
        self._database = None
        self._process = None
        self._http = httpx.Client(timeout=40)

    def __enter__(self):
        if postgres := os.environ.get("TEST_DATABASE_URL"):
            self._database = f"signalbox_test_{uuid.uuid4().hex}"
            self._administer(f"CREATE DATABASE {self._database}")
            self._env["DATABASE_URL"] = str(httpx.URL(postgres).copy_with(path=f"/{self._database}"))
        try:
            self._start(port=0)
            add = [*SIGNALBOX, "user", "add", "admin@example.com", "--role", "admin", "--token"]
            self._admin = subprocess.check_output(add, cwd=self._folder, env=self._env, text=True).split()[-1]
            reviewer = {"email": "reviewer@example.com", "role": "reviewer", "token": True}
            self._reviewer = self.api("POST", "/users", reviewer)["token"]
            self.key = self.api("POST", "/agents", {"name": "python"})["key"]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._kill()
        self._http.close()
        if self._database:
            self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")

    def restart(self):
        self._kill()
        self._start(httpx.URL(self.url).port)

    def _start(self, port):
        with (self._folder / "server.log").open("a") as log:
            serve = [*SIGNALBOX, "serve", "--port", str(port)]
            self._process = subprocess.Popen(
                serve, cwd=self._folder, env=self._env, stdout=subprocess.PIPE, stderr=log, text=True
            )
        announced = self._process.stdout.readline()
        assert announced.startswith("Signalbox is at "), (self._folder / "server.log").read_text()
        self.url = announced.split()[-1]

    def _kill(self):
        if self._process:
            self._process.kill()
            self._process.communicate()

    def _administer(self, statement):
        subprocess.run(["node", "--input-type=commonjs", "--eval", RUN_SQL, statement], cwd=ROOT, check=True)

    def api(self, method, path, body=None, token=None):
        headers = {"authorization": f"Bearer {token or self._admin}"}
        response = self._http.request(method, f"{self.url}/api/v1{path}", json=body, headers=headers)
        assert response.is_success, response.text
        return response.json()

    def open_items(self):
        return self.api("GET", "/escalations?status=open")["data"]

    def item(self, step_id=None):
        """Waits for an open escalation, on that step if one is named."""
        return eventually(lambda: next((i for i in self.open_items() if step_id in (None, i["step_id"])), None))

    def resolve(self, item, action, **more):
        body = {"action": action, "digest": item["digest"], **more}
        patch = self.api("POST", f"/escalations/{item['id']}/resolve", body)["patch"]
        if patch and patch["status"] == "proposed":
            self._approve(patch)

    def override(self, run_id, *operations):
        patch = self.api("POST", f"/runs/{run_id}/overrides", {"type": "REDIRECTION", "operations": operations})
        self._approve(patch)

    def edit(self, item, tool, args):
        """Changes a waiting call, and lets it run."""
        step = {"id": item["step_id"], "tool": tool, "args": args}
        self.override(
            item["run_id"], {"operation": "MODIFY", "target_step_id": step["id"], "new_step_definition": step}
        )
        for again in self.open_items():
            if again["step_id"] == step["id"] and again["reason"] == "APPROVAL_REQUIRED":
                self.resolve(again, "approve")

    def _approve(self, patch):
        self.api("POST", f"/patches/{patch['id']}/approve", {"digest": patch["digest"]}, self._reviewer)

    def latest_run(self):
        return self.api("GET", f"/runs/{self.api('GET', '/runs?limit=1')['data'][0]['id']}")

    def steps(self):
        """The status and the number of attempts of each step of the latest run."""
        return {step["id"]: (step["status"], step["attempts"]) for step in self.latest_run()["steps"]}

    def abort_all(self):
        for run in self.api("GET", "/runs?status=running,waiting,paused")["data"]:
            self.api("POST", f"/runs/{run['id']}/abort", {})
