"""Talks to the server below the level of a request and its reply, and watches what it says of itself."""

import concurrent.futures
import http.client
import json
import select
import socket
import subprocess
import time

from navd import BUILD, Map, Reply

PATIENCE = 60  # seconds; it only ends a test that would otherwise hang

OPEN_GRID = {"kind": "grid", "size": [8, 8]}
FIELD = {"type": "fmm", "goals": [[0, 0]]}
ASYNC = {"Prefer": "respond-async"}

# Minutes of work on HEAVY_GRID, which no test waits for.
HEAVY_GRID = {"kind": "grid", "size": [1024, 1024]}
HEAVY_MATRIX = {"from": [[x, 0] for x in range(1000)], "to": [[x, 1023] for x in range(1000)], "timeout_ms": 600000}


def line_graph(count):
    """Nodes "0" to "count - 1" in a row, a cost of 1 apart."""
    return {"kind": "graph", "nodes": [{"id": i} for i in range(count)],
            "edges": [{"from": i, "to": i + 1} for i in range(count - 1)]}


def set_cell(x, y, **terrain):
    return {"op": "set_cells", "cells": [[x, y]], **(terrain or {"blocked": True})}


def eventually(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)
    return value


def in_threads(count, work):
    with concurrent.futures.ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count)))


def run_navd(*flags, **options):
    """For a run that ends by itself."""
    command = [str(part) for part in (BUILD / "server/navd", *flags)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=PATIENCE, **options)


def refusal(*flags):
    """The message of a server that will not start."""
    run = run_navd("--listen", "127.0.0.1:0", "--store", "memory", *flags)
    assert run.returncode in (1, 2) and run.stdout == "" and "Sanitizer" not in run.stderr, run
    return run.stderr


def metric(server, name):
    lines = server.call("GET", "/metrics").body.decode().splitlines()
    return float(dict(line.rsplit(" ", 1) for line in lines)["navd_" + name])


def await_metric(server, name, value):
    eventually(lambda: metric(server, name) == value)


def everything(server):
    return {each["name"]: (each["version"], [table["name"] for table in each["tables"]],
                           Map(server, each["name"]).export())
            for each in server.call("GET", "/v1/maps").ok()["maps"]}


def logged(server, event):
    return [line for line in map(json.loads, server.log().splitlines()) if line["event"] == event]


def encode(method, path, body=None, headers=None):
    content = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
    fields = {"Host": "localhost", "Content-Length": len(content), **(headers or {})}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"{method} {path} HTTP/1.1\r\n{head}\r\n".encode() + content


class Wire:
    """A connection on which sending and receiving are separate steps."""

    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.port), PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.socket.close()

    def write(self, data):
        self.socket.sendall(data)
        return self

    def send(self, *request):
        return self.write(encode(*request))

    def response(self):
        response = http.client.HTTPResponse(self.socket)
        response.begin()
        return response

    def reply(self):
        return Reply(self.response())

    def has_news(self, seconds=0):
        watch = select.poll()
        watch.register(self.socket, select.POLLIN)
        return bool(watch.poll(seconds * 1000))

    def rest(self):
        """All that comes until the server closes the connection."""
        received = b""
        try:
            while data := self.socket.recv(1 << 16):
                received += data
        except ConnectionResetError:
            pass
        return received


class Events(Wire):
    def __init__(self, watched):
        super().__init__(watched.server)
        self.stream = self.send("GET", watched.url + "/events").response()
        assert (self.stream.status, self.stream.headers["Content-Type"]) == (200, "text/event-stream")

    def close(self):
        self.stream.close()
        super().close()

    def next(self):
        """None at the end of the stream."""
        for line in self.stream:
            if line.startswith(b"data: "):
                return json.loads(line[6:])
        return None
