"""Building the Floyd-Warshall and Fast Marching tables."""

import io
import pathlib
from collections.abc import Iterator

import numpy as np
import skfmm
from scipy.sparse import csgraph

from harness import Row, best_of, cpu_seconds, public_file, speedup, time_build
from navd import Server
from workloads import complete_graph, open_cells, road_graph, scenarios, write_dimacs

ALL_PAIRS = {"type": "floyd_warshall"}


def dense_rows(folder: pathlib.Path, count: int, rounds: int) -> Iterator[Row]:
    costs = complete_graph(count)
    file = write_dimacs(folder / "complete.gr", costs)
    answers = []
    with Server("--threads", 2) as server:
        graph = server.put(file.read_bytes(), parameters="?format=dimacs")
        one, two, scipy = best_of(
            rounds,
            lambda: time_build(file, ALL_PAIRS),
            lambda: min(graph.table("all-pairs", ALL_PAIRS).ok()["build_ms"] for _ in range(5)) / 1000,
            lambda: cpu_seconds(lambda: answers.append(csgraph.floyd_warshall(costs, return_predecessors=True)[0])),
        )
        ours = graph.ask("matrix", {"from": [1, 2, 3], "to": list(range(1, count + 1))})["costs"]
        np.testing.assert_allclose(ours, answers[0][:3], rtol=0, atol=1e-6)
        table_bytes = graph.get("/tables/all-pairs").ok()["bytes"]
    yield speedup(f"Floyd-Warshall, complete graph of {count:,}, one thread", one, "SciPy", scipy, 25)
    yield speedup(f"Floyd-Warshall, complete graph of {count:,}, two threads", two, "SciPy", scipy, 35)
    yield Row(f"Floyd-Warshall table of {count:,} nodes, bytes a pair", table_bytes / count**2, "B", at_most=8)


def bench_dense(folder: pathlib.Path) -> Iterator[Row]:
    yield from dense_rows(folder, 1024, 3)
    yield from dense_rows(folder, 2048, 2)


def bench_dense_shapes(folder: pathlib.Path) -> Iterator[Row]:
    """The more arcs are cheapest ways themselves, the less the 16-bit stage can rule out."""
    random = np.random.default_rng(1)
    points = random.uniform(0, 1000, (1024, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    shapes = {
        "costs 1 to 10": random.uniform(1, 10, distances.shape) * (distances > 0),
        "1 to 1.2 times the distance": distances * random.uniform(1, 1.2, distances.shape),
        "the distance": distances,
    }
    for name, costs in shapes.items():
        file = write_dimacs(folder / "complete.gr", costs)
        ours, scipy = best_of(
            3,
            lambda: time_build(file, ALL_PAIRS),
            lambda: cpu_seconds(lambda: csgraph.floyd_warshall(costs, return_predecessors=True)),
        )
        yield speedup(f"Floyd-Warshall, complete, 1,024, {name}", ours, "SciPy", scipy)


def bench_sparse(folder: pathlib.Path) -> Iterator[Row]:
    _, costs = road_graph(2048)
    file = write_dimacs(folder / "roads.gr", costs)
    ours, scipy = best_of(
        3,
        lambda: time_build(file, ALL_PAIRS, 5),
        lambda: cpu_seconds(lambda: csgraph.dijkstra(costs, return_predecessors=True)),
    )
    yield speedup("Floyd-Warshall, sparse graph of 2,048, one thread", ours, "SciPy's Dijkstra", scipy, 20)


def bench_fmm(folder: pathlib.Path) -> Iterator[Row]:
    file = public_file("grids/TheFrozenSea.map")
    goal = scenarios("TheFrozenSea", 2)[1][1]
    is_open = open_cells(file)
    level = np.ma.MaskedArray(np.ones(is_open.shape), ~is_open)
    level[goal[1], goal[0]] = 0
    speed = np.ones(is_open.shape)
    for order, target in (1, 10), (2, 8):
        table = {"type": "fmm", "goals": [goal], "order": order}
        ours, theirs = best_of(
            5,
            lambda: time_build(file, table, 5),
            lambda: cpu_seconds(lambda: skfmm.travel_time(level, speed, order=order)),
        )
        yield speedup(f"FMM on TheFrozenSea, order {order}", ours, "scikit-fmm", theirs, target)
    with Server() as server:
        grid = server.put(file.read_bytes(), parameters="?format=movingai")
        yield Row("FMM table, bytes a cell", grid.table("field", table).ok()["bytes"] / is_open.size, "B", at_most=8)


def bench_fmm_error(folder: pathlib.Path) -> Iterator[Row]:
    y, x = np.mgrid[:1024, :1024]
    exact = np.hypot(x - 512, y - 512)
    far = exact >= 20
    with Server() as server:
        grid = server.put({"kind": "grid", "size": [1024, 1024]})
        for order, target in (1, None), (2, 0.25):
            grid.table("field", {"type": "fmm", "goals": [[512, 512]], "order": order}).ok()
            times = np.load(io.BytesIO(grid.get("/tables/field/times.npy").body))
            worst = 100 * np.abs(times[far] / exact[far] - 1).max()
            yield Row(f"FMM's worst error on open ground from 20 cells out, order {order}", worst, "%", at_most=target)
