"""Each limit at its edge, and the memory budget."""

import itertools
import json
import pathlib

import pytest

from faults import FaultyServer
from navd import BUILD, Server
from test_index import index_of, pillars, ready_index
from wire import FIELD, OPEN_GRID, Wire, eventually, line_graph, metric, set_cell

LIMITS = {"--max-map-body": 3000, "--max-body": 1000, "--max-cells": 100, "--max-nodes": 20, "--max-table-nodes": 10,
          "--max-batch": 3, "--max-edits": 3, "--max-points": 5, "--max-matrix": 4, "--max-magnitude": 500,
          "--max-polygons": 6}
PATH = {"from": [0, 0], "to": [1, 1]}
SANITIZED = b"san_init" in (BUILD / "server/navd").read_bytes()


def padded(document, size):
    return json.dumps(document).ljust(size)


# Each makes a request of the given size.
SIZED = [
    ("--max-map-body", lambda grid, n: grid.server.call("PUT", "/v1/maps/m", padded(OPEN_GRID, n))),
    ("--max-body", lambda grid, n: grid.post("path", padded(PATH, n))),
    ("--max-cells", lambda grid, n: grid.server.call("PUT", "/v1/maps/m", {"kind": "grid", "size": [n, 1]})),
    ("--max-cells", lambda grid, n: grid.server.call("PUT", "/v1/maps/m", {"kind": "grid", "rows": ["." * n]})),
    ("--max-nodes", lambda grid, n: grid.server.call("PUT", "/v1/maps/m", line_graph(n))),
    ("--max-nodes", lambda grid, n: grid.server.put(line_graph(n - 1)).patch({"op": "add_node", "id": "x"})),
    ("--max-polygons", lambda grid, n: grid.server.call("PUT", "/v1/maps/m", {
        "kind": "mesh", "vertices": [[0, 9]] + [[i, 0] for i in range(n + 1)],
        "polygons": [[0, i + 1, i + 2] for i in range(n)]})),
    ("--max-table-nodes", lambda grid, n: grid.server.put(line_graph(n)).table("t", {"type": "floyd_warshall"})),
    ("--max-batch", lambda grid, n: grid.server.call("POST", "/v1/batch", {
        "queries": [{"map": grid.name, "query": "path", **PATH}] * n})),
    ("--max-edits", lambda grid, n: grid.patch(*[set_cell(5, 5)] * n)),
    ("--max-points", lambda grid, n: grid.post("path", {"from": [0, 0], "to_any": [[1, 1]] * n})),
    ("--max-points", lambda grid, n: grid.table("t", {"type": "fmm", "goals": [[1, 1]] * n})),
    ("--max-matrix", lambda grid, n: grid.post("matrix", {"from": [[0, 0]], "to": [[1, 1]] * n})),
    ("--max-magnitude", lambda grid, n: grid.patch(set_cell(1, 1, cost=n))),
    ("--max-magnitude", lambda grid, n: grid.post("path", {"from": [0, 0], "to": [-n, 0]})),
]


@pytest.fixture(scope="module")
def limited():
    with Server(*[part for pair in LIMITS.items() for part in pair]) as server:
        yield server


@pytest.mark.parametrize("flag, request_of_size", SIZED, ids=[flag for flag, _ in SIZED])
def test_a_limit_is_inclusive_and_its_refusal_names_it(limited, flag, request_of_size):
    grid = limited.put(OPEN_GRID)
    request_of_size(grid, LIMITS[flag]).ok()
    assert flag in request_of_size(grid, LIMITS[flag] + 1).problem(413, "too_large")["detail"]


@pytest.mark.parametrize("parameters, body", [
    ("", {"kind": "grid", "size": [1000000, 1000000]}),
    ("?format=movingai", "type octile\nheight 900000\nwidth 900000\nmap\n"),
    ("?format=dimacs", "p sp 2000000000 1\na 1 2 1\n"),
])
def test_a_small_body_that_means_a_vast_map_is_refused(server, parameters, body):
    server.call("PUT", "/v1/maps/vast" + parameters, body).problem(413, "too_large")


@pytest.fixture
def tight():
    with Server("--max-memory", "32M", "--threads", 24) as server:
        yield server


def test_what_cannot_fit_is_refused(tight):
    grid = tight.put({"kind": "grid", "size": [4000, 4000]})
    assert "--max-memory" in grid.table("t", FIELD).problem(507, "out_of_memory")["detail"]
    tight.call("PUT", "/v1/maps/tree", b'{"rows":[' + b"{}," * 1000000 + b"{}]}").problem(507, "out_of_memory")
    tight.call("POST", "/v1/batch", b'{"queries":[' + b"{}," * 1000000 + b"{}]}").problem(507, "out_of_memory")
    grid.post("path", {"from": [0, 0], "to": [3999, 3999], "algorithm": "dijkstra", "timeout_ms": 60000}).problem(
        507, "out_of_memory")
    assert grid.path([0, 0], [5, 0])["cost"] == 5 and grid.get().ok() == grid.summary


def test_an_upload_may_not_take_the_reserve_of_the_queries(tight):
    with Wire(tight) as wire:
        wire.send("PUT", "/v1/maps/m", None, {"Content-Length": 30 << 20}).reply().problem(507, "out_of_memory")


def test_a_full_server_still_answers_and_deletes(tight):
    grid, count = tight.put({"kind": "grid", "size": [150, 150]}), 0
    while (reply := grid.table(f"t{count}", FIELD)).status == 201:
        count += 1
    reply.problem(507, "out_of_memory")
    assert 24 << 20 < metric(tight, "memory_used_bytes") <= 29 << 20
    search = {"map": grid.name, "query": "path", "from": [0, 0], "to": [149, 149], "algorithm": "dijkstra"}
    for _ in range(5):  # together they want more than is left, and must not keep it afterwards
        assert tight.call("POST", "/v1/batch", {"queries": [search] * 32}).status in (200, 507)
    eventually(lambda: metric(tight, "memory_used_bytes") <= 29 << 20)
    with Wire(tight) as newcomer:
        assert newcomer.send("GET", grid.url + "/path?from=0,0&to=149,0&algorithm=dijkstra").reply().ok()["cost"] == 149
        assert newcomer.send("GET", grid.url + "/flow?table=t0&points=2,0").reply().ok()["times"] == [2]
        assert newcomer.send("DELETE", grid.url).reply().status == 204
    tight.put({"kind": "grid", "size": [150, 150]}).table("t", FIELD).ok()


@pytest.mark.skipif(SANITIZED, reason="a sanitizer has an allocator of its own")
def test_resident_memory_stays_near_the_budget():
    with Server("--max-memory", "64M") as server:
        assert metric(server, "memory_resident_bytes") < 20e6
        document = json.dumps(line_graph(25000))
        for index in range(12):
            server.put(document, f"m{index % 2}")
            server.put(OPEN_GRID)
        status = pathlib.Path(f"/proc/{server.process.pid}/status").read_text()
        assert int(status.split("VmHWM:")[1].split()[0]) << 10 < 100 << 20
        eventually(lambda: metric(server, "memory_resident_bytes") < metric(server, "memory_used_bytes") + 24e6)


def test_an_index_that_clones_share_gives_its_memory_to_a_table():
    with FaultyServer("--max-memory", "8M") as server:
        grid = server.put(pillars(200))
        assert ready_index(grid)["bytes"] > 2e6
        clones = [grid.clone() for _ in range(3)]
        for number in itertools.count():
            if grid.table(f"t{number}", {"type": "fmm", "goals": [[number, 0]]}).status != 201:
                break
        assert not any(index_of(each) for each in (grid, *clones))
        assert sum(table["bytes"] for table in grid.get().ok()["tables"]) > 5e6
