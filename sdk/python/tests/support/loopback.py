"""Small HTTP servers for tests: a scripted model, and a proxy that can fail."""

import contextlib
import json
import ssl
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

# These servers speak plain HTTP, so a client would only lose time in loading certificates.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@contextlib.contextmanager
def serving(answer):
    """`answer(request, body)` returns `(status, headers, body)`, or None to drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            answered = answer(self, self.rfile.read(int(self.headers.get("content-length", 0))))
            if answered:
                status, headers, body = answered
                with contextlib.suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

        do_GET = do_POST = do_PUT = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class ScriptedModel:
    """Speaks Chat Completions. Each turn of a model's script is a list of `(call id, tool, arguments)`.

    Its turn is read from the conversation, as a real model's is. After the last, it says "Done."
    """

    def __init__(self):
        self.url = None
        self.scripts = {}
        self._heard = {}

    def results(self, name="main"):
        """The tools' results in the latest conversation that the model was shown."""
        return [message["content"] for message in self._heard[name] if message["role"] == "tool"]

    def answer(self, _, body):
        request = json.loads(body)
        name, roles = request["model"], [message["role"] for message in request["messages"]]
        self._heard[name] = request["messages"]
        turns = self.scripts[name][roles.count("assistant") :]
        calls = [
            {"id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(args)}}
            for call_id, tool, args in (turns[0] if turns else [])
        ]
        message = {"role": "assistant", **({"content": None, "tool_calls": calls} if calls else {"content": "Done."})}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
        reply = {"id": uuid.uuid4().hex, "object": "chat.completion", "created": 0, "model": name, "choices": [choice]}
        return 200, {"content-type": "application/json"}, json.dumps(reply).encode()


class Proxy:
    """`fate(route)` is None to pass a request on, "drop", "lose answer", or an answer of the proxy's own."""

    def __init__(self, target):
        self.url = None
        self.fate = lambda route: None
        self.requests = []
        self._target = target

    def answer(self, request, body):
        route = request.path.split("?")[0].rsplit("/", 1)[-1]
        self.requests.append((route, request.headers["idempotency-key"], len(body)))
        fate = self.fate(route)
        if fate not in (None, "lose answer"):
            return None if fate == "drop" else fate
        with httpx.Client(verify=NO_TLS, timeout=40) as client:
            response = client.request(
                request.command, self._target + request.path, headers=dict(request.headers), content=body
            )
        passed = response.status_code, {"content-type": response.headers["content-type"]}, response.content
        return None if fate else passed
