"""The index: paths from it beside each peer, what it takes to build, and what it costs a map that is being edited."""

import functools
import json
import os
import pathlib
import statistics
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any

import numpy as np

from bench_searches import GAME_MAPS
from bench_worlds import SPACING, polygons_for_detour, rocky_world
from harness import Row, best_of, public_file, run_timer, speedup, time_paths
from navd import Server
from wire import eventually, set_cell
from workloads import open_cells, road_graph, scenarios, write_dimacs

INDEX = {"type": "index"}
ROUNDS = 3


def race(name: str, file: pathlib.Path, trips: list[Any], peer: str, run_peer: Callable[[], Any], scale: int = 1,
         target: float | None = None, exact: bool = True) -> Generator[Row, None, tuple[float, float]]:
    """Every round builds the index anew and asks each path once, so no answer finds the caches warmed by itself."""
    lines = [json.dumps({"from": start, "to": goal}) for start, goal in trips]

    def run_ours() -> np.ndarray:
        build, *paths = run_timer("engine_timer", [file, json.dumps(INDEX), 1], lines)
        return np.array([[*build, 0], *paths])

    ours, theirs = best_of(ROUNDS, run_ours, run_peer)
    if exact:
        np.testing.assert_allclose(ours[1:, 1], theirs[:, 1], rtol=1e-12)
    else:
        assert np.all(ours[1:, 1] <= theirs[:, 1] * 1.001)
    yield speedup(f"index path on {name}", ours[1:, 0].mean(), peer, theirs[:, 0].mean(), target)
    yield Row("  its build", ours[0, 0], "s", at_most=10 * scale)
    yield Row("  its size", ours[0, 1], "B", at_most=128e6 * scale)
    return ours[1:, 0].mean(), theirs[:, 0].mean()


def boost_astar(file: pathlib.Path, trips: list[Any]) -> Callable[[], Any]:
    return functools.partial(run_timer, "boost_astar", [file], ["{} {} {} {}".format(*a, *b) for a, b in trips])


def race_on_grids(label: str, files: Callable[[str], tuple[pathlib.Path, pathlib.Path]], count: int,
                  target: float) -> Iterator[Row]:
    means = []
    for name in GAME_MAPS:
        (ours, theirs), trips = files(name), scenarios(name, count)
        means.append((yield from race(name + label, ours, trips, "Boost's A*", boost_astar(theirs, trips))))
    mean, peer_mean = map(statistics.geometric_mean, zip(*means))
    yield speedup(f"index path{label}, geometric mean", mean, "Boost's A*", peer_mean, target)


def bench_index_grids(folder: pathlib.Path) -> Iterator[Row]:
    return race_on_grids("", lambda name: (public_file(f"grids/{name}.map"),) * 2, 80, 250)


def write_with_patches(folder: pathlib.Path, name: str, cells: np.ndarray) -> tuple[pathlib.Path, pathlib.Path]:
    """For navd and for its peer: the open cells, with costs of 1 to 4 in patches of 16x16."""
    height, width = cells.shape
    patches = np.random.default_rng(1).integers(1, 5, (height // 16 + 1, width // 16 + 1))
    costs = patches.repeat(16, 0).repeat(16, 1)[:height, :width]
    rows = ["".join(row) for row in np.where(cells, costs.astype(str), "#")]
    ours, theirs = folder / f"{name}.json", folder / f"{name}.map"
    ours.write_text(json.dumps({"kind": "grid", "rows": rows, "legend": {cost: int(cost) for cost in "1234"}}))
    theirs.write_text("\n".join([f"type octile\nheight {height}\nwidth {width}\nmap", *rows]))
    return ours, theirs


def bench_index_costs(folder: pathlib.Path) -> Iterator[Row]:
    def files(name: str) -> tuple[pathlib.Path, pathlib.Path]:
        return write_with_patches(folder, name, open_cells(public_file(f"grids/{name}.map")))

    return race_on_grids(" with costs of 1 to 4", files, 40, 15)


def bench_index_open(folder: pathlib.Path) -> Iterator[Row]:
    """With no obstacles the patches are hardest to contract. The larger map has beacons instead."""
    for side in 512, 1024:
        ours, theirs = write_with_patches(folder, "open", np.ones((side, side), bool))
        trips = np.random.default_rng(1).integers(0, side, (40, 2, 2)).tolist()
        yield from race(f"open ground of {side}x{side} with costs of 1 to 4", ours, trips, "Boost's A*",
                        boost_astar(theirs, trips), target=15)


def bench_index_rocks(folder: pathlib.Path) -> Iterator[Row]:
    """Scattered rocks cannot be contracted. A search needs the index little until walls mislead it."""
    world = rocky_world(5000)
    across = world["bounds"][1][0] // SPACING
    walls = [{"id": f"wall{i}", "box": [[x + 4, y], [x + 6, y + 0.75 * across * SPACING]]} for i in (1, 2, 3)
             for x, y in [(i * across // 4 * SPACING, i % 2 * 0.25 * across * SPACING)]]
    trips = (np.random.default_rng(1).integers(1, across, (40, 2, 2)) * SPACING).tolist()
    queries = [{"from": start, "to": goal} for start, goal in trips]
    for name, more in ("5,000 rocks", []), ("5,000 rocks and 3 walls", walls):
        file = folder / "rocks.json"
        file.write_text(json.dumps({"kind": "mesh", "world": world | {"obstacles": world["obstacles"] + more}}))
        yield from race(f"a mesh of {name}", file, trips, "its own search",
                        functools.partial(time_paths, file, queries))


def bench_index_graph(folder: pathlib.Path) -> Iterator[Row]:
    count = 250_000
    points, costs = road_graph(count)
    file = write_dimacs(folder / "roads.gr", costs)
    trips = np.random.default_rng(1).integers(1, count + 1, (60, 2)).tolist()
    placed = folder / "placed.gr"  # so that an answer has its points too
    placed.write_text(file.read_text() + "".join(f"v {i + 1} {x} {y}\n" for i, (x, y) in enumerate(points.tolist())))
    yield from race("a sparse graph of 250,000 nodes", placed, trips, "Boost's Dijkstra",
                    lambda: run_timer("boost_dijkstra", [file], (f"{a} {b}" for a, b in trips)), 3, 100)


def bench_index_meshes(folder: pathlib.Path) -> Iterator[Row]:
    for name in ("brc202d", "aurora"):
        file = public_file(f"meshes/{name}-merged.mesh")
        rows = public_file(f"meshes/{name}-merged.computed.scen").read_text().splitlines()[1:]
        ends = np.array([row.split()[-5:-1] for row in rows], dtype=float)
        lines = polygons_for_detour(file) + [" ".join(map(str, trip)) for trip in ends]
        yield from race(f"the mesh of {name}", file, ends.reshape(-1, 2, 2).tolist(), "Detour",
                        functools.partial(run_timer, "detour_paths", [], lines), target=3, exact=False)


def indexers_seconds(server: Server) -> float:
    stats = [path.read_text().split() for path in pathlib.Path(f"/proc/{server.process.pid}/task").glob("*/stat")]
    return sum(int(each[13]) + int(each[14]) for each in stats if "indexer" in each[1]) / os.sysconf("SC_CLK_TCK")


def bench_index_edits(folder: pathlib.Path) -> Iterator[Row]:
    """Of the two rates, the slower leaves just enough quiet for builds to begin."""
    with Server() as server:
        grid = server.put(public_file("grids/Aurora.map").read_bytes(), "grid", "?format=movingai")
        for pause in 0.05, 0.6:
            eventually(lambda: grid.get("/tables/index").ok()["state"] == "ready")
            before, began = indexers_seconds(server), time.monotonic()
            for x in range(round(8 / pause)):
                grid.patch(set_cell(300 + x, 400, blocked=pause < 0.1)).ok()
                time.sleep(pause)
            busy = (indexers_seconds(server) - before) / (time.monotonic() - began)
            yield Row(f"a core's time on Aurora's index, with an edit every {pause} s", 100 * busy, "%", at_most=20)
