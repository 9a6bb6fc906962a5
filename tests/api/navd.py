"""Runs the real server, and talks to it."""

import http.client
import itertools
import json
import os
import pathlib
import signal
import subprocess
import tempfile
import threading

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("NAVD_BUILD", "build/test")
SHARED = ROOT.parent / "shared"


class Reply:
    def __init__(self, response):
        self.status = response.status
        self.headers = response.headers
        self.body = response.read()

    @property
    def json(self):
        return json.loads(self.body)

    def ok(self):
        assert self.status < 300, self.body
        return self.json if self.body else None

    def problem(self, status, code):
        assert (self.status, self.json.get("code")) == (status, code), self.body
        assert self.headers["Content-Type"] == "application/problem+json"
        assert self.json["status"] == status and self.json["title"] and self.json["detail"]
        return self.json


class Server:
    """Leaving the `with` block sends SIGTERM and expects a clean exit, so a sanitizer's finding fails the test."""

    def __init__(self, *flags, store="memory", program=BUILD / "server/navd", **options):
        self.log_file = tempfile.TemporaryFile()
        command = [program, "--listen", "127.0.0.1:0", "--store", store, *flags]
        self.process = subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=self.log_file, **options)
        line = self.process.stdout.readline().decode()
        assert line.startswith("navd listening on "), self.log()
        self.url = line.split()[-1]
        self.port = int(self.url.rsplit(":", 1)[1])
        self.local = threading.local()
        self.numbers = itertools.count()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()

    def log(self):
        return os.pread(self.log_file.fileno(), 1 << 26, 0).decode(errors="replace")

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(60) == 0, self.log()[-8000:]
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def call(self, method, path, body=None, headers=None):
        """Each thread keeps one connection. A body that is not bytes or text is sent as JSON."""
        if not hasattr(self.local, "connection"):
            self.local.connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        if body is not None and not isinstance(body, (bytes, str)):
            body = json.dumps(body)
        try:
            self.local.connection.request(method, path, body.encode() if isinstance(body, str) else body, headers or {})
            return Reply(self.local.connection.getresponse())
        except (OSError, http.client.HTTPException):
            self.local.connection.close()
            raise

    def put(self, document, name=None, parameters=""):
        made = Map(self, name or f"map-{next(self.numbers)}")
        made.summary = self.call("PUT", made.url + parameters, document).ok()
        return made


class Map:
    def __init__(self, server, name):
        self.server = server
        self.name = name
        self.url = f"/v1/maps/{name}"

    def get(self, rest=""):
        return self.server.call("GET", self.url + rest)

    def post(self, query, members):
        return self.server.call("POST", f"{self.url}/{query}", members)

    def ask(self, query, members):
        return self.post(query, members).ok()

    def path(self, start, goal, **members):
        return self.ask("path", {"from": start, "to": goal, **members})

    def batch(self, query, all_members):
        queries = [{"map": self.name, "query": query, **members} for members in all_members]
        return self.server.call("POST", "/v1/batch", {"queries": queries}).ok()["results"]

    def patch(self, *edits, headers=None, **members):
        return self.server.call("PATCH", self.url, {"edits": edits, **members}, headers)

    def table(self, name, definition, headers=None):
        return self.server.call("PUT", f"{self.url}/tables/{name}", definition, headers)

    def export(self):
        return self.get("/export").ok()

    def clone(self, name=None):
        return self.server.put({"clone": self.name}, name)
