"""The whole server: requests a second, restarts and memory."""

import concurrent.futures
import contextlib
import json
import pathlib
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csgraph

from harness import Row, best_of, cpu_seconds, resident_bytes, share, speedup
from navd import Map, Server
from workloads import graph_document, road_graph

NGINX_CONFIGURATION = """
daemon off; worker_processes 1; pid nginx.pid; error_log stderr;
events {{ worker_connections 1024; }}
http {{
    access_log off; keepalive_requests 1000000000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; default_type application/json; location / {{ return 200 '{body}'; }} }}
}}
"""


@contextlib.contextmanager
def nginx(folder: pathlib.Path, body: str) -> Iterator[str]:
    """One worker that answers everything with this body. Gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX_CONFIGURATION.format(port=port, body=body))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            while process.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.01)
            assert process.poll() is None, "nginx did not start"
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


def requests_a_second(url: str, *options: str, connections: int = 64) -> float:
    command = ["wrk", "--threads", "1", "--connections", str(connections), "--duration", "1s", *options, url]
    report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert "Non-2xx" not in report and "Socket errors" not in report, report
    return float(re.findall(r"Requests/sec:\s*(\S+)", report)[0])


def trip_of(graph: Map, nodes: int) -> str:
    """The URL of the first path from node 0 that has this many nodes."""
    goal = next(goal for goal in range(graph.summary["node_count"]) if len(graph.path(0, goal)["nodes"]) == nodes)
    return f"{graph.url}/path?from=0&to={goal}"


def bench_requests(folder: pathlib.Path) -> Iterator[Row]:
    """A path of 10 nodes, which is about the mean on this graph. nginx returns the same bytes."""
    pairs = np.random.default_rng(1).integers(0, 300, (1000, 2)).tolist()
    with Server() as server:
        graph = server.put(graph_document(*road_graph(300)))
        graph.path(0, 1, algorithm="floyd_warshall")
        trip = trip_of(graph, 10)
        sample = server.call("GET", trip)
        assert sample.ok()["algorithm"] == "floyd_warshall"
        batch = json.dumps({"queries": [{"map": graph.name, "query": "path", "from": a, "to": b} for a, b in pairs]})
        assert all(result["status"] == "ok" for result in server.call("POST", "/v1/batch", batch).ok()["results"])
        script = folder / "batch.lua"
        script.write_text(f'wrk.method = "POST"\nwrk.body = [[{batch}]]\n')
        with nginx(folder, sample.body.decode()) as peer:
            fixed, table, search, batched = np.median([[
                requests_a_second(peer),
                requests_a_second(server.url + trip),
                requests_a_second(server.url + trip + "&algorithm=astar"),
                requests_a_second(server.url + "/v1/batch", "--script", str(script), connections=4) * len(pairs),
            ] for _ in range(5)], axis=0)
    yield share("GET of a table path, 300 nodes, 64 connections", table, "/s", "nginx", fixed, at_least=0.65)
    yield share("GET of a short A* search, the same", search, "/s", "nginx", fixed, at_least=0.3)
    yield share("table paths in batches of 1,000", batched, "/s", "nginx", fixed, at_least=1.5)


def edit_steadily(graph: Map, edges: list[dict[str, float]], count: int) -> None:
    """A hundred edits a second, each giving a random edge a new cost."""
    start, random = time.perf_counter(), np.random.default_rng(1)
    for turn in range(count):
        time.sleep(max(start + turn / 100 - time.perf_counter(), 0))
        edge = edges[random.integers(len(edges))]
        graph.patch({**edge, "op": "set_edge", "cost": edge["cost"] * (1 + (start + turn) % 1)}).ok()


def bench_edits_under_load(folder: pathlib.Path) -> Iterator[Row]:
    document, quiet, busy, rates = graph_document(*road_graph(300)), [], [], []
    with Server(store=folder / "navd.db") as server, concurrent.futures.ThreadPoolExecutor(1) as editor:
        graph = server.put(document)
        url = server.url + trip_of(graph, 10)
        for _ in range(5):
            quiet.append(requests_a_second(url))
            start, editing = time.perf_counter(), editor.submit(edit_steadily, graph, document["edges"], 110)
            busy.append(requests_a_second(url))
            editing.result()
            rates.append(110 / (time.perf_counter() - start))
    work = f"table paths during {np.median(rates):.0f} durable edits a second"
    yield share(work, np.median(busy), "/s", "with no edits", np.median(quiet), at_least=0.7)


def bench_restart(folder: pathlib.Path) -> Iterator[Row]:
    points, costs = road_graph(4096)
    with Server(store=folder / "navd.db") as server:
        server.put(graph_document(points, costs), "roads").table("all-pairs", {"type": "floyd_warshall"}).ok()

    def restart() -> float:
        start = time.perf_counter()
        with Server(store=folder / "navd.db") as restarted:
            Map(restarted, "roads").path(0, 1, algorithm="floyd_warshall")
            seconds = time.perf_counter() - start
            assert "table_loaded" in restarted.log()
        return seconds

    ours, scipy = best_of(3, restart, lambda: cpu_seconds(lambda: csgraph.dijkstra(costs)))
    yield speedup("restart to the first answer from a table of 4,096 nodes", ours, "SciPy's Dijkstra", scipy, 5)


def bench_memory(folder: pathlib.Path) -> Iterator[Row]:
    """100,000 durable PATCHes from eight clients, on a graph and a grid with a table each. Flat is within a tenth."""
    document = graph_document(*road_graph(300))
    with Server(store=folder / "navd.db") as server, concurrent.futures.ThreadPoolExecutor(8) as clients:
        yield Row("an idle server's resident memory", resident_bytes(server), "B", at_most=20e6)
        graph, grid = server.put(document), server.put({"kind": "grid", "size": [128, 128]})
        grid.table("field", {"type": "fmm", "goals": [[0, 0]]}).ok()

        def edit(turn: int) -> None:
            if turn % 2:
                edge = document["edges"][turn // 2 % len(document["edges"])]
                graph.patch({**edge, "op": "set_edge", "cost": edge["cost"] * (1 + turn % 7)}).ok()
            else:
                grid.patch({"op": "set_cells", "cells": [[turn % 127, turn % 125]], "cost": 1 + turn % 3}).ok()

        sizes = []
        for first in range(0, 100_000, 5000):
            list(clients.map(edit, range(first, first + 5000)))
            sizes.append(resident_bytes(server))
    yield share("resident memory after 100,000 edits", sizes[-1], "B", "after 20,000", sizes[3], at_most=1.1)
