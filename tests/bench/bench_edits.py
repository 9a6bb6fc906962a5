"""What an edit costs, as a client sees it over HTTP."""

import pathlib
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from harness import Row, cpu_seconds, public_file, resident_bytes, share, speedup, wall_seconds
from navd import Map, Server
from workloads import graph_document, open_cells, road_graph, scenarios


def edit_and_ask(edited: Map, edit: dict[str, Any], query: str, members: dict[str, Any]) -> float:
    """The seconds from sending the PATCH to holding an answer for its version."""
    start = time.perf_counter()
    version = edited.patch(edit).ok()["version"]
    answer = edited.ask(query, members)
    seconds = time.perf_counter() - start
    assert answer["version"] == version
    return seconds


def bench_edge_repair(folder: pathlib.Path) -> Iterator[Row]:
    """A random edge is removed; then a random node is joined straight to the nearest that it has no edge to."""
    points, costs = road_graph(2048)
    document, random = graph_document(points, costs), np.random.default_rng(1)
    neighbours = KDTree(points).query(points, 32)[1]
    question = {"from": 0, "to": 1, "algorithm": "floyd_warshall"}
    removals, additions, scipy, added = [], [], [], set()
    with Server() as server:
        graph = server.put(document)
        graph.ask("path", question)
        for turn, (node, index) in enumerate(random.permutation(2048)[:400].reshape(-1, 2).tolist()):
            edge = document["edges"][index * len(document["edges"]) // 2048]
            removal = {"op": "remove_edge", "from": edge["from"], "to": edge["to"]}
            removals.append(edit_and_ask(graph, removal, "path", question))
            other = next(int(n) for n in neighbours[node][1:] if not costs[node, n] and (n, node) not in added)
            added.add((node, other))
            additions.append(edit_and_ask(graph, {"op": "add_edge", "from": node, "to": other}, "path", question))
            if turn % 70 == 0:
                scipy.append(cpu_seconds(lambda: csgraph.dijkstra(costs)))
    for name, times in ("added", additions), ("removed", removals):
        work = f"edge {name} to a fresh table answer, 2,048 nodes, median"
        yield speedup(work, statistics.median(times), "SciPy's Dijkstra", min(scipy), 100)


def bench_field_repair(folder: pathlib.Path) -> Iterator[Row]:
    """Blocks of 3x3 open cells are closed, at random places."""
    file = public_file("grids/TheFrozenSea.map")
    start, goal = scenarios("TheFrozenSea", 2)[1]
    table, question = {"type": "fmm", "goals": [goal]}, {"table": "field", "points": [start]}
    blocks = np.argwhere(np.lib.stride_tricks.sliding_window_view(open_cells(file), (3, 3)).all(axis=(2, 3)))
    builds, repairs = [], []
    with Server() as server:
        grid = server.put(file.read_bytes(), parameters="?format=movingai")
        for turn, (y, x) in enumerate(np.random.default_rng(1).choice(blocks, 200).tolist()):
            if turn % 20 == 0:
                builds.append(grid.table("field", table).ok()["build_ms"] / 1000)
            edit = {"op": "set_cells", "rect": [[x, y], [x + 2, y + 2]], "blocked": True}
            repairs.append(edit_and_ask(grid, edit, "flow", question))
    work = "3x3 cells closed to a fresh flow on TheFrozenSea"
    yield share(f"{work}, median", statistics.median(repairs), "s", "full build", min(builds), at_most=1 / 3)
    yield share(f"{work}, 9th decile", np.quantile(repairs, 0.9), "s", "full build", min(builds))


def littered_grid(side: int) -> bytes:
    """A Moving AI map with a tenth of its cells blocked, so that no two tiles are alike."""
    cells = np.where(np.random.default_rng(side).random((side, side + 1)) < 0.1, b"@", b".")
    cells[:, -1] = b"\n"
    return f"type octile\nheight {side}\nwidth {side}\nmap\n".encode() + cells.tobytes()


def bench_cell_edit(folder: pathlib.Path) -> Iterator[Row]:
    random = np.random.default_rng(1)
    times: dict[int, list[float]] = {256: [], 4096: []}
    with Server() as server:
        grids = {side: server.put(littered_grid(side), parameters="?format=movingai") for side in times}
        for _ in range(500):
            for side, grid in grids.items():
                x, y = random.integers(8, side - 8, 2).tolist()
                edit = {"op": "set_cells", "cells": [[x, y]], "blocked": True}
                trip = {"from": [x - 5, y], "to": [x + 5, y], "snap": 2}
                times[side].append(edit_and_ask(grid, edit, "path", trip))
    small, large = map(statistics.median, times.values())
    yield share("a cell closed and a short path on 4096x4096, median", large, "s", "on 256x256", small, at_most=3)


def bench_clones(folder: pathlib.Path) -> Iterator[Row]:
    file, trips = public_file("grids/TheFrozenSea.map"), scenarios("TheFrozenSea", 200)[:200]
    cells = np.random.default_rng(1).choice(np.argwhere(open_cells(file)), len(trips)).tolist()
    with Server() as server:
        source = server.put(file.read_bytes(), parameters="?format=movingai")
        source.table("field", {"type": "fmm", "goals": [trips[0][1]]}).ok()
        before, times = resident_bytes(server), []
        for (start, goal), (y, x) in zip(trips, cells):
            clones: list[Map] = []
            times.append(wall_seconds(lambda: clones.append(source.clone())))
            clones[0].patch({"op": "set_cells", "cells": [[x, y]], "blocked": True}).ok()
            clones[0].path(start, goal)
        growth = resident_bytes(server) - before
    yield Row("200 clones of TheFrozenSea, each edited and queried: more memory", growth, "B", at_most=50e6)
    yield Row("making one clone, median", statistics.median(times), "s")
